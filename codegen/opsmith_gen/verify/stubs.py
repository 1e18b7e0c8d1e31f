"""Reads the names and signatures in a built stub, as it lies on disk."""

import ast
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from ..diagnostics import Problem

ELLIPSIS = repr(...)


class Slot(NamedTuple):
    """A parameter. `kind` is a name from `inspect.Parameter`, and `default` a value's `repr`."""

    name: str
    kind: str
    default: str | None


@dataclass
class Scope:
    """A module or a class. `exports` is a module's `__all__`, or all of a class's names."""

    exports: list[str] = field(default_factory=list)
    functions: dict[str, list[list[Slot]]] = field(default_factory=dict)
    properties: set[str] = field(default_factory=set)
    classes: dict[str, "Scope"] = field(default_factory=dict)
    names: set[str] = field(default_factory=set)


def read(path: Path) -> Scope:
    hint = "run `opsmith build`, which writes the stubs"
    try:
        return _scope(ast.parse(path.read_bytes(), path).body)
    except FileNotFoundError:
        raise Problem(f"there is no stub {path}", hint) from None
    except (SyntaxError, ValueError) as error:
        raise Problem(f"cannot read the stub {path}: {error}", hint) from None


def _scope(body: list[ast.stmt]) -> Scope:
    scope = Scope()
    for node in body:
        match node:
            case ast.Assign(targets=[ast.Name("__all__")]):
                scope.exports = list(ast.literal_eval(node.value))
            case ast.Assign(targets=[ast.Name(name)]) | ast.AnnAssign(target=ast.Name(name)):
                scope.names.add(name)
            case ast.ImportFrom() | ast.Import():
                scope.names |= {alias.asname for alias in node.names if alias.asname}
            case ast.ClassDef(name):
                scope.classes[name] = _scope(node.body)
                scope.classes[name].exports = sorted(scope.classes[name].names)
            case ast.FunctionDef(name):
                # The stub renames `property` where an operator hides it.
                if any(ast.unparse(each).strip("_") == "property" for each in node.decorator_list):
                    scope.properties.add(name)
                elif name not in scope.properties:  # Or else it is the setter.
                    scope.functions.setdefault(name, []).append(_slots(node.args))
    scope.names |= {*scope.functions, *scope.properties, *scope.classes}
    return scope


def _slots(arguments: ast.arguments) -> list[Slot]:
    placed = [(a, "POSITIONAL_ONLY") for a in arguments.posonlyargs]
    placed += [(a, "POSITIONAL_OR_KEYWORD") for a in arguments.args]
    defaults = [*[None] * (len(placed) - len(arguments.defaults)), *arguments.defaults]
    slots = [Slot(a.arg, kind, _default(d)) for (a, kind), d in zip(placed, defaults, strict=True)]
    if arguments.vararg:
        # A stub demands one item by a parameter before the star, which no caller can tell from it.
        if (
            slots
            and slots[-1].kind == "POSITIONAL_ONLY"
            and _is_first_item(slots[-1], arguments.vararg)
        ):
            slots.pop()
        slots.append(Slot(arguments.vararg.arg, "VAR_POSITIONAL", None))
    for argument, default in zip(arguments.kwonlyargs, arguments.kw_defaults, strict=True):
        slots.append(Slot(argument.arg, "KEYWORD_ONLY", _default(default)))
    if arguments.kwarg:
        slots.append(Slot(arguments.kwarg.arg, "VAR_KEYWORD", None))
    return slots


def _is_first_item(slot: Slot, rest: ast.arg) -> bool:
    return slot.name.rstrip("_") == f"{rest.arg}_0" and slot.default is None


def _default(node: ast.expr | None) -> str | None:
    """CPython shows only literals in a native function's signature, and `...` for the rest."""
    try:
        return None if node is None else repr(ast.literal_eval(node))
    except (ValueError, TypeError):
        return ELLIPSIS
