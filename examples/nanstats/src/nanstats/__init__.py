"""Statistics that skip NaN, and moving windows."""

from ._ops import *  # noqa: F403
from ._ops import __all__ as __all__
