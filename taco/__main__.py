"""`python -m taco` runs the command."""

import sys

from taco.cli.main import main

if __name__ == "__main__":
    sys.exit(main())
