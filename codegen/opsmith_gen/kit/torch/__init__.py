"""Makes a library's operators known to torch's dispatcher, compiler and tracers."""

from collections.abc import Callable, Iterable

from .. import native
from . import constants, shapes, tracing
from .api import count_dispatch_modes, disable_compiler
from .operators import Entry, register_operators

__all__ = ["Entry", "register", "shapes"]


def register(entries: Iterable[Entry]) -> Callable[..., object]:
    """Register the operators, and return what the native module calls under a dispatch mode."""
    register_operators(entries)
    tracing.substitute_functions()
    if hasattr(native.ops._C, "_check_field"):
        constants.substitute_field_check()
    if any(operator.has_derivatives for operator in native.calls.OPERATORS.values()):
        # Otherwise a tracer would be the first to import the formulas' helpers, under its modes.
        native.derivatives()
    # After a graph break, the compiler is not to look at what the native call runs.
    vars(native.calls)["with_gradient"] = disable_compiler(native.calls.with_gradient)
    native.ops._C._watch_torch_modes(count_dispatch_modes)
    return disable_compiler(tracing.under_modes)
