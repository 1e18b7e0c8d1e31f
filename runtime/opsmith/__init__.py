"""A small tensor library whose bindings, stubs and pages all come from its declarations."""

import sys as _sys

from . import _members, _ops, _protocols  # noqa: F401
from . import autograd as autograd
from . import backends as backends
from . import cuda as cuda
from . import info as info
from . import sparse as sparse
from . import utils as utils
from ._fake import fake_mode as fake_mode
from ._modes import enable_grad as enable_grad
from ._modes import no_grad as no_grad
from ._ops import *  # noqa: F403
from ._ops import __all__ as __all__
from ._settings import default_dtype as default_dtype
from ._settings import default_generator as default_generator
from ._settings import manual_seed as manual_seed

# Tensor's members go on using these modules, and so must a later import of the package. A finalizer
# that runs at exit can import none, which is why `_members` and `_protocols` are imported above.
_ops._C._modules.update(
    (name, module) for name, module in _sys.modules.copy().items() if name.startswith("opsmith.")
)

# mypy follows only the import of this name, and the other checkers only these statements.
__all__ = ["default_dtype", "default_generator", "enable_grad", "fake_mode"]  # noqa: F811
__all__ += ["manual_seed", "no_grad"]
__all__ += _ops.__all__
