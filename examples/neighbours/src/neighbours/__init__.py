"""Nearest neighbours by a k-d tree."""

from ._ops import *  # noqa: F403
from ._ops import __all__ as __all__
