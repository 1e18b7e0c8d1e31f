"""What an operator needs from the library around it."""

from collections.abc import Container

from .. import modules
from ..diagnostics import Location, Problem, Report
from ..model.library import MEMBER_VARIANTS, Library, Operator
from ..names import is_dunder
from ..text import listed
from ..typetable.dtypes import DTYPES
from ..typetable.kinds import KINDS, TORCH
from .api import Api, takes_name_of_torch
from .forms import Form
from .typed import plain_result

# Special methods that Python or the Tensor class itself relies on.
_FIXED_MEMBERS = """
    __array_priority__ __buffer__ __class__ __class_getitem__ __del__ __delattr__ __dict__ __dir__
    __doc__ __getattr__ __getattribute__ __hash__ __init__ __init_subclass__ __module__ __name__
    __new__ __qualname__ __setattr__ __slots__ __subclasshook__ __weakref__
""".split()  # noqa: SIM905
# Special methods that take only `self`, with the result that Python demands of each. No schema
# type is awaitable.
_DEMANDED_RESULTS = {
    **dict.fromkeys(["__len__", "__index__", "__int__"], "int"),
    **dict.fromkeys(["__repr__", "__str__"], "str"),
    **dict.fromkeys(["__iter__", "__reversed__"], "Iterator[Tensor]"),
    **dict.fromkeys(["__aiter__", "__await__"], "Awaitable"),
    "__bool__": "bool",
    "__float__": "float",
}
_MODULE_ATTRIBUTES = """
    __all__ __builtins__ __dict__ __dir__ __doc__ __file__ __getattr__ __init__ __loader__ __name__
    __package__ __path__ __spec__
""".split()  # noqa: SIM905


def check_arrays(operator: Operator, library: Library) -> None:
    """Refuse what the library's kinds of array cannot do."""
    if library.has_own_tensor:
        for name in sorted(n for n in operator.named_dtypes if not DTYPES[n].is_standard):
            hint = "remove `own` from `arrays`"
            raise Problem(f"only borrowed arrays can have `{name}`", hint, operator.location)
        return
    schema = operator.schema
    if operator.symbol or operator.variants & MEMBER_VARIANTS:
        hint = "add `own` to `arrays`, or make this a plain function"
        raise Problem("the library has no Tensor class for members", hint, operator.location)
    for name in sorted(part.type.base for part in schema.parts if part.type.row.needs_own_tensor):
        raise Problem(f"`{name}` needs a Tensor class", "add `own` to `arrays`", operator.location)
    takes = any(a.type.base == "Tensor" and not a.type.is_optional for a in schema.arguments)
    gives = any(r.type.base == "Tensor" for r in schema.returns)
    if gives and not takes and not any(kind.can_be_default for kind in library.kinds):
        names = sorted(f"`{kind.name}`" for kind in KINDS.values() if kind.can_be_default)
        hint = (
            f"add {listed(names, 'or')} to `arrays`, or give the operator a Tensor that is required"
        )
        raise Problem("nothing says which kind of array to return", hint, operator.location)


def check_name(form: Form, exported: Container[str]) -> None:
    """Refuse a name that something else in the same module or class has."""
    operator = form.signature.operator
    if form.role == "function":
        is_in_root = form.name in exported or form.name in modules.IN_ROOT
        is_in_any = form.name in _MODULE_ATTRIBUTES or form.name in modules.IN_EVERY_MODULE
        taken = is_in_any or (is_in_root and not operator.module)
    else:
        # Python would mangle a name that only starts with two underscores.
        mangled = form.name.startswith("__") and not is_dunder(form.name)
        taken = form.role != "constructor" and (mangled or form.name in _FIXED_MEMBERS)
    if taken:
        hint = "Python or the generated package uses it: rename the operator"
        raise Problem(f"the name `{form.name}` is taken", hint, operator.location)


def check_special_method(form: Form) -> None:
    demanded = _DEMANDED_RESULTS.get(form.name) if form.role == "method" else None
    if demanded and (form.signature.parameters or plain_result(form.signature) != demanded):
        message = f"Python needs `{form.name}` to take only `self`, and to return `{demanded}`"
        hint = "change the schema, or the name"
        raise Problem(message, hint, form.signature.operator.location)


def check_submodules(api: Api, report: Report) -> None:
    """Warn of declared names that leave no room for a module."""
    if TORCH in api.library.kinds and not api.registers_with_torch:
        first = next(filter(takes_name_of_torch, api.functions)).signatures[0]
        message = (
            "the name `torch` displaces the module that registers the operators for torch.compile,"
            " which is not written; choose another name"
        )
        report.warn(message, first.operator.location)
    places: dict[str, Location] = {}
    for function in api.functions:
        places.setdefault(function.module, function.signatures[0].operator.location)
    by_lower_case = {modules.TORCH: modules.TORCH} if api.registers_with_torch else {}
    for module, place in places.items():
        if (other := by_lower_case.setdefault(module.lower(), module)) != module:
            both = f"the submodules `{module}` and `{other}`"
            report.warn(f"{both} share their files where a file system ignores case", place)
