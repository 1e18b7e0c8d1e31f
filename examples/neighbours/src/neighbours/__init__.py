"""Nearest neighbours by a k-d tree."""

from . import _ops
from ._ops import *  # noqa: F403
from ._ops import __all__ as __all__

# mypy follows only that import, and mkdocstrings only these lines.
__all__ = []  # noqa: F811
__all__ += _ops.__all__
