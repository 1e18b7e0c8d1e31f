"""Reads an annotation, with what pybind11 and nanobind add to an array's."""

import ast
import builtins
import re
from contextlib import suppress
from dataclasses import replace
from functools import cache
from importlib.util import find_spec

from .model import ANY, ARRAYS, CLASS, UNION, UNKNOWN, Hint
from .scopes import Scopes, name_of

_STANDARD = re.compile(r"(builtins|typing|typing_extensions|collections\.abc|numpy\.typing|os)\.")
_SYNONYMS = {
    **{name: name.lower() for name in ("List", "Tuple", "Dict", "FrozenSet", "Type")},
    "numpy.ndarray": "NDArray",
    "AbstractSet": "Set",
    "NoneType": "None",
}
_PROTOCOLS = {f"__{name.lower()}__": f"Supports{name}" for name in ("Index", "Int", "Float")}
_WRAPPERS = ("ClassVar", "Final", "Required", "NotRequired")
_DTYPE = re.compile(r"\b(bool|u?int\d+|float\d+|complex\d+|double|single|intc|intp)(?:_|\b)")
_DTYPE_SYNONYMS = {"double": "float64", "single": "float32", "intc": "int32", "intp": "int64"}
_DEEPEST = 12


class Reader:
    """Reads the annotations in one class or module, whose home is `owner`."""

    def __init__(self, scopes: Scopes, module: str, owner: str, depth: int = 0) -> None:
        self._scopes, self._module, self._owner, self._depth = scopes, module, owner, depth

    def read(self, node: ast.expr | None) -> Hint:
        if node is None or self._depth > _DEEPEST:
            return Hint(ANY if node is None else "object")
        hint = Reader(self._scopes, self._module, self._owner, self._depth + 1)._read(node)
        return hint if hint.text else replace(hint, text=ast.unparse(node))

    def home(self, node: ast.expr) -> str:
        """What a dotted name means. Empty if it means nothing."""
        dotted = ast.unparse(node)
        root = dotted.partition(".")[0]
        inner, _ = self._scopes.nodes.get(f"{self._owner}.{root}", (None, ""))
        if isinstance(inner, ast.ClassDef):
            return self._scopes.follow(f"{self._owner}.{dotted}")
        if root in self._scopes.names(self._module):
            return self._scopes.follow(f"{self._module}.{dotted}")
        return f"builtins.{dotted}" if hasattr(builtins, root) else ""

    def _read(self, node: ast.expr) -> Hint:
        match node:
            case ast.Constant(None):
                return Hint("None")
            case ast.Constant(str(text)):
                with suppress(SyntaxError, ValueError):
                    return self.read(ast.parse(text.strip(), mode="eval").body)
                return Hint(UNKNOWN, text=text)
            case ast.BinOp(left, ast.BitOr(), right):
                return _union([self.read(left), self.read(right)])
            case ast.Name() | ast.Attribute():
                return self._named(node)
            case ast.Subscript(value, index):
                items = index.elts if isinstance(index, ast.Tuple) else [index]
                return self._subscript(self.read(value), items)
        return Hint(UNKNOWN)

    def _named(self, node: ast.expr) -> Hint:
        home = self.home(node)
        match self._scopes.nodes.get(home):
            case (ast.ClassDef() as class_, _) if "Protocol" in ast.unparse(
                ast.Tuple(class_.bases)
            ):
                methods = [name_of(each) for each in class_.body if name_of(each)]
                return Hint(_PROTOCOLS.get(",".join(methods), "object"))
            case (ast.ClassDef(), _):
                return Hint(CLASS, values=(self._scopes.path(home),))
            case (statement, module) if value := getattr(statement, "value", None):
                if isinstance(value, ast.Call):  # A TypeVar, a NewType or the like.
                    return Hint("object")
                alias = Reader(self._scopes, module, module, self._depth).read(value)
                return replace(alias, text="")
        root = home.partition(".")[0]
        if not home or root in self._scopes.modules or not _is_installed(root):
            return Hint(UNKNOWN)
        name = _STANDARD.sub("", home, 1) if _STANDARD.match(home) else home
        name = "set" if home == "typing.Set" else _SYNONYMS.get(name, name)
        if name == "Self":
            return Hint(CLASS, values=(self._scopes.path(self._owner),))
        return Hint(name)

    def _subscript(self, base: Hint, items: list[ast.expr]) -> Hint:
        if base.name == "Annotated":
            return _annotated(self.read(items[0]), ", ".join(map(ast.unparse, items[1:])))
        if base.name in _WRAPPERS:
            return self.read(items[0])
        if base.name == "Literal":
            values = (each.value for each in items if isinstance(each, ast.Constant))
            return Hint("Literal", values=tuple(values))
        if base.name in ARRAYS:
            return _subscripted_array(replace(base, text=""), items)
        if base.name == "Callable" and isinstance(items[0], ast.List):
            items = [*items[0].elts, items[-1]]
        args = [Hint("...") if ast.unparse(each) == "..." else self.read(each) for each in items]
        if base.name in ("Union", "Optional"):
            return _union(args + [Hint("None", text="None")] * (base.name == "Optional"))
        return replace(base, text="") if base.args else replace(base, args=tuple(args), text="")


@cache
def _is_installed(package: str) -> bool:
    return package in ("_typeshed", "typing_extensions") or find_spec(package) is not None


def _union(hints: list[Hint]) -> Hint:
    members = tuple(dict.fromkeys(member for hint in hints for member in hint.members))
    text = " | ".join(dict.fromkeys(" | ".join(hint.text for hint in hints).split(" | ")))
    return Hint(UNION, members, text=text) if members[1:] else members[0]


def _dtype(text: str) -> str:
    match = _DTYPE.search(text)
    return _DTYPE_SYNONYMS.get(match[1], match[1]) if match else ""


def _shape(text: str) -> tuple[int | None, ...]:
    sizes = (size.strip().removeprefix("Literal[").rstrip("]") for size in text.split(","))
    return tuple(int(size) if size.isdigit() else None for size in sizes if size)


def _subscripted_array(base: Hint, items: list[ast.expr]) -> Hint:
    """NumPy's `ndarray[tuple[N, Literal[3]], dtype[T]]`, or pybind11's `ndarray[T[m, 3]]`."""
    first = re.sub(r"\btyping\.", "", ast.unparse(items[0]))
    sizes = re.fullmatch(r"(?:tuple|numpy\.\w+)\[(.*)\]", first)
    is_known = sizes and "..." not in first and _dtype(ast.unparse(items[-1]))
    shape = _shape(sizes[1]) if sizes and is_known else base.shape
    return replace(
        base, dtype=_dtype(", ".join(map(ast.unparse, items))) or base.dtype, shape=shape
    )


def _annotated(hint: Hint, metadata: str) -> Hint:
    if hint.name == UNION:
        return replace(hint, args=tuple(_annotated(member, metadata) for member in hint.args))
    sizes = re.search(r"""shape=\((.*?)\)|['"]\[(.*?)\]['"]|FixedSize\((\d+)\)""", metadata)
    shape = _shape(next(filter(None, sizes.groups()), "")) if sizes else hint.shape
    if hint.name not in ARRAYS:
        return replace(hint, shape=shape)
    # To pybind11 a vector is a matrix of one column, though it takes and returns one dimension.
    if sizes and sizes[2] and shape and shape[1:] == (1,):
        shape = shape[:1]
    order = "F" if re.search("order='F'|f_contiguous", metadata) else ""
    return replace(hint, dtype=_dtype(metadata) or hint.dtype, shape=shape, order=order)
