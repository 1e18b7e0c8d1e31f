"""What an operator needs from the library around it."""

from collections.abc import Container

from .. import modules
from ..diagnostics import Location, Problem, Report
from ..model.library import PICKLING, Library, Operator
from ..model.schema import TENSOR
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
_FIXED_IN_CLASSES = {
    *_FIXED_MEMBERS,
    "__array_ufunc__",
    "__reduce__",
    "__reduce_ex__",
    PICKLING[1],
} - {"__hash__"}
# Special methods that take only `self`, with the result that Python demands of each. No schema
# type is awaitable.
_DEMANDED_RESULTS = {
    **dict.fromkeys(["__len__", "__index__", "__int__", "__hash__"], "int"),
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
    if operator.owner == TENSOR:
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


def taken_names(library: Library, small_classes: set[str], report: Report) -> set[tuple[str, str]]:
    """The module and the name of all that is no function. It reports any that two things have."""
    root = small_classes | ({"Tensor"} if library.has_own_tensor else set())
    root |= {modules.DECLARED} if library.types or library.constants else set()
    root |= {modules.FORMULAS} if any(each.formula for each in library.operators) else set()
    named = [(t.declared.module, t.declared.name, t.location) for t in library.types]
    named += [(each.module, each.name, each.location) for each in library.constants]
    places = {op.module: op.location for op in library.operators if "function" in op.variants}
    places |= {module: location for module, _, location in named}
    taken = {("", name) for name in root}
    for module, name, location in [*named, *(("", *item) for item in sorted(places.items()))]:
        if (module, name) in taken:
            hint = "the package exports a class, a dtype or a constant by that name: rename one"
            report.error(Problem(f"the name `{name}` is taken", hint, location))
        taken.add((module, name))
    return taken


def check_name(form: Form, exported: Container[tuple[str, str]]) -> None:
    """Refuse a name that something else in the same module or class has."""
    operator = form.signature.operator
    if form.role == "function":
        is_in_root = form.name in modules.IN_ROOT and not operator.module
        is_in_any = form.name in _MODULE_ATTRIBUTES or form.name in modules.IN_EVERY_MODULE
        taken = is_in_any or is_in_root or (operator.module, form.name) in exported
    else:
        # Python would mangle a name that only starts with two underscores.
        mangled = form.name.startswith("__") and not is_dunder(form.name)
        fixed = _FIXED_MEMBERS if operator.owner == TENSOR else _FIXED_IN_CLASSES
        taken = form.role != "constructor" and (mangled or form.name in fixed)
    if taken:
        hint = "Python or the generated package uses it: rename the operator"
        raise Problem(f"the name `{form.name}` is taken", hint, operator.location)


def check_special_method(form: Form) -> None:
    demanded = _DEMANDED_RESULTS.get(form.name) if form.role == "method" else None
    result = plain_result(form.signature)
    if demanded and demanded.startswith("Iterator") and not form.signature.is_of_tensor:
        demanded = result if result.startswith("Iterator") else "T[]"
    if demanded and (form.signature.parameters or result != demanded):
        message = f"Python needs `{form.name}` to take only `self`, and to return `{demanded}`"
        hint = "change the schema, or the name"
        raise Problem(message, hint, form.signature.operator.location)


def check_pickling(api: Api, report: Report) -> None:
    """A class has both of the pair or neither, and the second takes what the first returns."""
    pairs = {(function.owner, function.name): function for function in api.pickling}
    for (owner, name), function in pairs.items():
        first = function.signatures[0]
        getter, setter = (pairs.get((owner, each)) for each in PICKLING)
        results = [result.type for result in first.operator.schema.returns]
        takers = [
            [a.type for a in s.operator.schema.arguments if not a.keyword_only]
            for s in (setter.signatures if setter else ())
        ]
        is_plain = function.role == "method" and not (first.parameters or function.signatures[1:])
        if not (getter and setter) or (
            name == PICKLING[0] and not (is_plain and results in takers)
        ):
            hint = (
                f"declare a method `__getstate__({owner} self) -> (A, B)` and a constructor"
                f" `__setstate__(A a, B b) -> {owner}`"
            )
            report.error(
                Problem(f"`{name}` has no counterpart that fits it", hint, first.operator.location)
            )


def check_submodules(api: Api, report: Report) -> None:
    """Warn of declared names that leave no room for a module."""
    if TORCH in api.library.kinds and not api.registers_with_torch:
        first = next(filter(takes_name_of_torch, api.functions), None)
        message = (
            "the name `torch` displaces the module that registers the operators for torch.compile,"
            " which is not written; choose another name"
        )
        report.warn(message, first.signatures[0].operator.location if first else None)
    places: dict[str, Location] = {}
    for function in api.functions:
        places.setdefault(function.module, function.signatures[0].operator.location)
    by_lower_case = {modules.TORCH: modules.TORCH} if api.registers_with_torch else {}
    for module, place in places.items():
        if (other := by_lower_case.setdefault(module.lower(), module)) != module:
            both = f"the submodules `{module}` and `{other}`"
            report.warn(f"{both} share their files where a file system ignores case", place)
