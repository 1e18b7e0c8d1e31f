"""The keys of a declaration file, with what each is for."""

from collections.abc import Iterable, Mapping

from ..diagnostics import Problem, Report, suggest
from .nodes import QUOTE_COMMAS, Node, Pairs, Text

FILE_KEYS = {
    "library": "The name of the Python package and of the C++ namespace. It may be dotted.",
    "arrays": "Whose arrays the operators work on. `own` gives the library a Tensor class.",
    "doc": "What the library is for.",
    "conventions": "`numpy` has the operators in this file convert and return as NumPy's own do.",
    "markup": "`rst` or `markdown` has the pages read the docs in this file in that language.",
    "args": "Descriptions of parameters, by name, for each doc in this file that lacks its own.",
    "ops": "The operators, one entry for each overload.",
    "enums": "The library's enums, by name.",
    "structs": "The library's structs, by name: bundles of plain values.",
    "classes": "The library's classes, by name. Their members are entries of `ops`.",
    "constants": "The library's constants, by name.",
}
_NAMED_KEYS = {"doc": "A docstring.", "python_module": "The submodule that holds it."}
# The keys of an item under each of these keys of a file. All but `python_module` are required.
TYPE_KEYS = {
    "enums": {"values": "The words that are its members.", **_NAMED_KEYS},
    "structs": {"fields": "Each field, as `Type name=default`.", **_NAMED_KEYS},
    "classes": _NAMED_KEYS,
    "constants": {"type": "Its type.", "value": "Its value.", **_NAMED_KEYS},
}

ENTRY_KEYS = {
    "func": "The schema: `name.overload(Type parameter=default, ...) -> Type`.",
    "doc": "A docstring in Google's or NumPy's style. An overload without one shares the last.",
    "dtypes": "The dtypes that the tensors may have: one list for all, or a list by parameter.",
    "shapes": "The shape that each tensor must have, with names for its dimensions.",
    "result": "The shape, dtype, strides and first value of each new tensor.",
    "conventions": "`numpy` or `strict`, in place of the file's.",
    "dispatch": "The name of the C++ kernel, by device.",
    "equals": "An expression in other operators, which stands in for a kernel.",
    "layouts": "The layouts that the tensors may have, if the `Sparse` kernel refuses some.",
    "variants": "The Python forms of the operator.",
    "python_module": "The submodule that holds the function.",
    "choices": "The values that a str or bool parameter may have, or an enum's name, by parameter.",
    "operator": "The Python operator that calls this overload.",
    "derivatives": "The gradient of each differentiable input, in terms of `grad`.",
    "autocast": "What torch's autocast converts the floating-point tensors to.",
    "added": "The version of the library that first had it.",
    "changed": "What changed in it, by version.",
    "deprecated": "What to use instead. Callers get a warning.",
}

# The keys that Opsmith reads in a foreign file.
FOREIGN_KEYS = frozenset({"func", "variants", "python_module"})

# Keys of `dispatch`, with the device that each stands for.
DISPATCH_KEYS = {
    "CPU": "CPU",
    "CUDA": "CUDA",
    "CompositeExplicitAutograd": "any",
    "CompositeImplicitAutograd": "any",
    "Sparse": "Sparse",
    "Python": "Python",
}


def check_keys(node: Pairs, known: Mapping[str, str], report: Report) -> None:
    for key, value in node.pairs.values():
        if key.value not in known:
            hint = hint_for_key(key, value, known)
            report.error(Problem(f"unknown key `{key.value}`", hint, key.location))


def hint_for_key(key: Text, value: Node, known: Iterable[str]) -> str:
    """An unknown key without a value is likely the rest of a value that YAML has cut."""
    hint = suggest(key.value, known)
    is_cut = isinstance(value, Text) and not value.value and hint.startswith("use")
    return QUOTE_COMMAS if is_cut else hint
