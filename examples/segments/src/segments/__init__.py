"""Maxima of segments, and the suppression of overlapping boxes."""

from ._ops import *  # noqa: F403
from ._ops import __all__ as __all__
