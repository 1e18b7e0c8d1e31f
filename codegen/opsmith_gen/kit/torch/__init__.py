"""Importing this makes a library's operators known to torch's dispatcher, compiler and tracers.

The native module does so when it first meets a call that only the dispatcher can make.
"""

from importlib import import_module

from .. import native
from . import api, constants, tracing
from .operators import register_operators


def _register() -> None:
    register_operators(import_module(".entries", __name__).ENTRIES)
    tracing.substitute_functions()
    if hasattr(native.ops._C, "_check_field"):
        constants.substitute_field_check()
    for name in {each.record for path in native.calls.OVERLOADS.values() for each in path} - {""}:
        api.register_named_tuple(getattr(native.ops, name), f"{native.NAME}.{name}")
    if any(operator.has_derivatives for operator in native.calls.OPERATORS.values()):
        # Otherwise a tracer would be the first to import the formulas' helpers, under its modes.
        native.derivatives()
    # After a graph break, the compiler is not to look at what the native call runs.
    for name in vars(native.calls).keys() & {"with_gradient", "with_torch_gradient"}:
        vars(native.calls)[name] = api.disable_compiler(vars(native.calls)[name])


with api.without_modes():
    api.disable_compiler(_register)()

dispatch = api.disable_compiler(tracing.dispatch)
rescue = api.disable_compiler(tracing.rescue)
