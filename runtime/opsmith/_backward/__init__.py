"""The gradients that are too long for a formula in `derivatives`.

Each takes the result's gradient first. All are made of differentiable operators, so that they have
gradients themselves. The engine sums over what was broadcast, and converts to the input's dtype.
"""

from .changes import Change as Change
from .elements import *  # noqa: F403
from .memory import *  # noqa: F403
from .positions import *  # noqa: F403
from .products import *  # noqa: F403
from .reductions import *  # noqa: F403
