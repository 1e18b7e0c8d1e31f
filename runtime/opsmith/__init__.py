"""A small tensor library whose bindings, stubs and pages all come from its declarations."""

from . import utils as utils
from ._ops import *  # noqa: F403
from ._ops import __all__ as __all__
