"""The schema type of an annotation, and the schema's spelling of a default."""

import ast
import json
from collections.abc import Mapping
from contextlib import suppress
from typing import NamedTuple

from ..existing.model import ANY, ARRAYS, CLASS, UNKNOWN, Class, Hint

_PLAIN = {
    **dict.fromkeys(["int", "SupportsInt", "SupportsIndex"], "int"),
    **dict.fromkeys(["float", "SupportsFloat"], "float"),
    **dict.fromkeys(["complex", "SupportsComplex"], "Scalar"),
    **dict.fromkeys(["str", "PathLike", "pathlib.Path"], "str"),
    **dict.fromkeys(["bool", "numpy.bool_"], "bool"),
}
_LISTS = ("list", "Sequence", "Iterable", "Collection", "tuple")
# Of several members of a union, the first here takes the values of those after it.
_WIDENINGS = [("Scalar", "float", "int", "bool"), ("str", "Buffer")]


class InexpressibleError(Exception):
    """Its text is the reason."""


class Typed(NamedTuple):
    """`array` is the annotation of the tensors in it."""

    type: str
    array: Hint | None = None
    choices: tuple[str, ...] = ()


class Types:
    """`names` has the name in the draft of each class and enum, by its path."""

    def __init__(self, classes: Mapping[str, Class], names: Mapping[str, str]) -> None:
        self._classes, self._names = classes, names

    def of(self, hint: Hint, *, is_result: bool = False) -> Typed:
        members = [each for each in hint.members if each.name != "None"]
        mark = "?" * (len(members) < len(hint.members))
        if arrays := [each for each in members if each.name in ARRAYS]:
            # NumPy's conventions let a tensor take sequences too.
            members = arrays[:1] + [m for m in members if m not in arrays and m.name not in _LISTS]
        found = list({t.type: t for m in members for t in [self._one(m, is_result)]}.values())
        for wide in _WIDENINGS:
            if found and all(each.type in wide for each in found):
                found = [min(found, key=lambda each: wide.index(each.type))]
        if len(found) != 1:
            raise InexpressibleError(f"no type stands for `{hint.text}`")
        return found[0]._replace(type=found[0].type + mark)

    def _one(self, hint: Hint, is_result: bool) -> Typed:
        if hint.name in _PLAIN:
            return Typed(_PLAIN[hint.name])
        if hint.name in ("bytes", "Buffer") and not is_result:
            return Typed("Buffer")
        if hint.name in (*ARRAYS, "torch.Tensor"):
            return Typed("Tensor", hint)
        if hint.name == CLASS and hint.path in self._names:
            return Typed(self._names[hint.path])
        if hint.name == "Literal" and all(isinstance(each, str) for each in hint.values):
            return Typed("str", choices=() if is_result else tuple(map(str, hint.values)))
        items = {each for each in hint.args if each.name != "..."}
        if (hint.name in _LISTS or (is_result and hint.name == "Iterator")) and len(items) == 1:
            item = self.of(hint.args[0], is_result=is_result)
            return Typed(f"{item.type}[]", item.array)
        if hint.name == ANY:
            raise InexpressibleError("a type is not given")
        if hint.name == UNKNOWN:
            raise InexpressibleError(f"`{hint.text}` is no Python type")
        raise InexpressibleError(f"no type stands for `{hint.name if hint.args else hint.text}`")

    def default(self, source: str, hint: Hint) -> str | None:
        """None if a schema cannot spell it."""
        owner, _, member = source.rpartition(".")
        for each in (self._classes.get(m.path) for m in hint.members if m.name == CLASS):
            if each and member in each.members and each.path.endswith(owner.rpartition(".")[2]):
                return json.dumps(member)
        if source in ("float('inf')", "float('-inf')", "inf", "-inf"):
            return "-inf" if "-" in source else "inf"
        with suppress(ValueError, SyntaxError, TypeError):
            return _spelt(ast.literal_eval(source))
        return None


def _spelt(value: object) -> str:
    if isinstance(value, list | tuple):
        return f"[{', '.join(map(_spelt, value))}]"
    if isinstance(value, str) and value.isprintable():
        return json.dumps(value, ensure_ascii=False)
    if value is None or isinstance(value, int | float):
        return repr(value)
    raise ValueError(value)
