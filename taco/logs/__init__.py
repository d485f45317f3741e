"""Event logs: reading, writing, and what they show of open cases."""

import pandas as pd

# Installing taco into a running notebook upgrades pandas on the disk, but not the one that is already loaded.
if int(pd.__version__.partition(".")[0]) < 3:
    raise ImportError(
        f"taco needs pandas 3 or later, and pandas {pd.__version__} is loaded. "
        "If you have just installed taco, restart Python or the notebook's kernel."
    )
