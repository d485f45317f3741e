"""What a running case will do next, and why some cases go wrong."""

import lazy_loader

__version__ = "0.2.0"

# The names in `__init__.pyi` are imported on first use, so that `import taco` loads neither torch nor pm4py.
__getattr__, __dir__, _names = lazy_loader.attach_stub(__name__, __file__)
__all__ = [name for name in _names if name != "plots"]
