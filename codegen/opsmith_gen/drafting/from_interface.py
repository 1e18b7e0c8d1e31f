"""Drafts the functions, classes, enums and constants of a module's stubs."""

import ast
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from ..existing.model import Class, Definition, Hint, Interface, Overload, Parameter
from ..loader.marks import MARK
from ..names import is_dunder, unused
from .docs import doc_of
from .draft import Draft, Item
from .types import InexpressibleError, Typed, Types

_PICKLING = ("__getstate__", "__setstate__", "__reduce__")
# Opsmith gives a declared class these by itself, or from the pair for pickling.
_IMPLIED = ("__copy__", "__deepcopy__", "__new__", "__init_subclass__")


def draft(interface: Interface) -> Draft:
    return _Drafter(interface).draft()


class _Drafter:
    def __init__(self, interface: Interface) -> None:
        self._interface = interface
        self._draft = Draft({"library": interface.name, "arrays": ["numpy"]})
        self._names: dict[str, str] = {}
        for path, class_ in interface.classes.items():
            owner = path.rpartition(".")[0]
            name = self._names.get(owner, "") + path.rpartition(".")[2].lstrip("_")
            self._names[path] = unused(name, set(self._names.values()))
            if self._names[path] != path.rpartition(".")[2]:
                self._draft.notes.append((path, f"it is called `{self._names[path]}`"))
            if class_.bases:
                reason = "a declared class inherits from none, so it has a copy of each member"
                self._draft.notes.append((path, reason))
        self._types = Types(interface.classes, self._names)
        self._overloads: Counter[str] = Counter()

    def draft(self) -> Draft:
        found, interface = self._draft, self._interface
        if interface.docs[:1] and interface.docs[0].strip():
            found.settings["doc"] = doc_of(interface.docs[0].partition("\n\n")[0], {})[0]
        hints = (part for d in interface.definitions for hint in d.hints for part in hint.parts())
        if any(hint.name == "torch.Tensor" for hint in hints):
            found.settings["arrays"].append("torch")
        found.settings["conventions"] = "numpy"
        found.left_out += [
            (f"{f.file}:{f.line}", f"it is not Python: {f.message}") for f in interface.flaws
        ]
        found.signatures += len(interface.flaws)
        found.items += map(self._class, interface.classes.values())
        for path, hint, source in interface.constants:
            try:
                found.items.append(self._constant(path, hint, source))
            except InexpressibleError as reason:
                found.left_out.append((path, str(reason)))
        for definition in self._with_inherited():
            setter = (
                [Overload((Parameter("value", "", definition.setter, None),), Hint("None"))]
                if definition.setter
                else []
            )
            for overload in [*definition.overloads, *setter]:
                found.signatures += 1
                try:
                    keys = self._entry(definition, overload, overload in setter)
                    found.items.append(Item("ops", definition.path, "", keys))
                except InexpressibleError as reason:
                    found.left_out.append((definition.path, str(reason)))
        return found

    def _with_inherited(self) -> Iterator[Definition]:
        members: dict[str, list[Definition]] = {}
        for definition in self._interface.definitions:
            members.setdefault(definition.owner, []).append(definition)
        yield from (each for each in self._interface.definitions if each.name not in _IMPLIED)
        for path, class_ in self._interface.classes.items():
            taken = {*class_.names, "__init__", *_IMPLIED}
            for each in (member for base in class_.bases for member in members.get(base, ())):
                if each.name not in taken:
                    taken.add(each.name)
                    yield Definition(path, each.name, each.role, each.overloads, each.setter)

    def _module(self, path: str) -> dict[str, str]:
        """The key that puts something in the module of `path`."""
        while (path := path.rpartition(".")[0]) in self._interface.classes:
            pass
        parts = path.removeprefix(self._interface.name).split(".")
        inner = "_".join(part for part in parts if part and not part.startswith("_"))
        return {"python_module": inner} if inner else {}

    def _class(self, class_: Class) -> Item:
        keys: dict[str, Any] = {"values": class_.members} if class_.members else {}
        keys |= self._module(class_.path) | {"doc": doc_of(class_.doc, {})[0]}
        return Item(
            "enums" if class_.members else "classes", class_.path, self._names[class_.path], keys
        )

    def _constant(self, path: str, hint: Hint, source: str) -> Item:
        type_, module = self._types.of(hint).type, self._module(path)
        with suppress(ValueError, SyntaxError):
            if (value := ast.literal_eval(source)) is not ...:
                name = "_".join([*module.values(), path.rpartition(".")[2]])
                value = list(value) if isinstance(value, tuple) else value
                return Item(
                    "constants", path, name, {"type": type_, "value": value, **module, "doc": MARK}
                )
        raise InexpressibleError("its value is not given")

    def _entry(self, definition: Definition, overload: Overload, is_setter: bool) -> dict[str, Any]:
        if definition.name in _PICKLING:
            raise InexpressibleError("declare the pair for pickling with the types of the state")
        owner, role = self._names.get(definition.owner, ""), definition.role
        module = {} if owner else self._module(definition.path)
        typed = {p.name: self._parameter(p) for p in overload.parameters}
        names = {name: unused(name, {"self"}) for name in typed}
        parts, marks = self._parameters(overload, typed, names)
        results = [] if role == "constructor" else self._results(overload.result)
        if role in ("method", "property"):
            is_read = (role == "property" and not is_setter) or (
                is_dunder(definition.name)
                and not re.match("__(i(?!ter|n)|set|del)", definition.name)
            )
            parts.insert(0, f"{owner}{'' if is_read else '(a!)'} self")
        returns = ", ".join(each.type for each in results)
        returns = (
            owner if role == "constructor" else returns if len(results) == 1 else f"({returns})"
        )
        if returns == owner and parts[:1] == [f"{owner}(a!) self"] and is_dunder(definition.name):
            returns += "(a!)"
        name = "_".join([*module.values(), definition.name])
        self._overloads[definition.path] += 1
        number = self._overloads[definition.path]
        suffix = ".set" if is_setter else f".v{number}" * (number > 1)
        prefix = f"{owner}::" * (role == "static")
        keys: dict[str, Any] = {"func": f"{prefix}{name}{suffix}({', '.join(parts)}) -> {returns}"}
        if owner:
            keys["variants"] = "setter" if is_setter else role
        keys |= module | _arrays({names[n]: each for n, each in typed.items()}, results)
        if choices := {names[n]: list(each.choices) for n, each in typed.items() if each.choices}:
            keys["choices"] = choices
        if owner:
            stem = name.strip("_") + "_op" * is_dunder(name) + suffix.replace(".", "_")
            keys["dispatch"] = {"CPU": f"{owner}_{stem}"}
        if is_setter:
            return keys
        doc, described = doc_of(overload.doc, names)
        self._draft.undescribed |= set(names.values()) - described
        if marks:
            summary, gap, rest = doc.rstrip("\n").partition("\n\n")
            doc = "\n\n".join([summary, *marks]) + gap + rest + "\n"
        return keys | {"doc": doc}

    def _parameter(self, parameter: Parameter) -> Typed:
        if parameter.kind.startswith("VAR_"):
            raise InexpressibleError(
                f"it takes `{'*' * (1 + (parameter.kind == 'VAR_KEYWORD'))}{parameter.name}`"
            )
        return self._types.of(parameter.hint)

    def _parameters(
        self, overload: Overload, typed: dict[str, Typed], names: dict[str, str]
    ) -> tuple[list[str], list[str]]:
        """The parts of the schema, and a mark for each default that it cannot spell."""
        parts, marks, previous = [], [], ""
        for name, kind, hint, source in overload.parameters:
            if previous == "POSITIONAL_ONLY" != kind:
                parts.append("/")
            if kind == "KEYWORD_ONLY" != previous:
                parts.append("*")
            type_, default = typed[name].type, source and self._types.default(source, hint)
            if source and (default is None or (typed[name].array and default != "[]")):
                default = "None"
                if source != "None":
                    marks.append(
                        f"{MARK}: None for `{names[name]}` stands for the default `{source}`."
                    )
            type_ += "?" * (default == "None" and not type_.endswith("?"))
            parts.append(f"{type_} {names[name]}" + f"={default}" * bool(default))
            previous = kind
        return parts + ["/"] * (previous == "POSITIONAL_ONLY"), marks

    def _results(self, hint: Hint) -> list[Typed]:
        if hint.name == "None":
            return []
        is_several = hint.name == "tuple" and not hint.is_open_tuple and len(hint.args) > 1
        found = [
            self._types.of(each, is_result=True) for each in (hint.args if is_several else [hint])
        ]
        return [
            each._replace(type="Tensor(*)?") if each.type == "Tensor?" else each for each in found
        ]


def _arrays(parameters: dict[str, Typed], results: list[Typed]) -> dict[str, Any]:
    """`dtypes`, `shapes` and `result`, as far as the annotations tell them."""
    keys: dict[str, Any] = {}
    arrays = {name: each.array for name, each in parameters.items() if each.array}
    if dtypes := {name: [hint.dtype] for name, hint in arrays.items() if hint.dtype}:
        keys["dtypes"] = dtypes
    # Nothing says which free sizes are equal, so each gets a name of its own.
    shapes = {
        name: [size if size is not None else f"{name}_{i}" for i, size in enumerate(hint.shape)]
        for name, hint in arrays.items()
        if hint.shape is not None and "[" not in parameters[name].type
    }
    if shapes:
        keys["shapes"] = shapes
    rules = [_rule(each.array) for each in results if each.array and each.type == "Tensor"]
    return keys | ({"result": rules if rules[1:] else rules[0]} if rules else {})


def _rule(hint: Hint) -> object:
    shape = list(hint.shape) if hint.shape is not None and None not in hint.shape else MARK
    return {"shape": shape, "dtype": hint.dtype} if hint.dtype else {"shape": shape}
