"""A small tensor library whose bindings, stubs and pages all come from its declarations."""

from . import _ops
from . import backends as backends
from . import cuda as cuda
from . import utils as utils
from ._fake import fake_mode
from ._ops import *  # noqa: F403
from ._settings import default_dtype, default_generator, manual_seed

__all__ = ["default_dtype", "default_generator", "fake_mode", "manual_seed"]
__all__ += _ops.__all__
