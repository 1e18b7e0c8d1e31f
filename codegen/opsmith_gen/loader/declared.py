"""Reads `enums`, `structs`, `classes` and `constants`."""

import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from graphlib import CycleError, TopologicalSorter
from typing import NamedTuple

from .. import limits, typetable
from ..diagnostics import Location, Problem, Report
from ..model.declared import NamedValue, OwnType
from ..model.doc import Doc
from ..model.library import Operator
from ..model.schema import Argument, Fresh, Return, Schema, Type, Value
from ..names import is_cpp_name, is_identifier, is_python_name, python_name, unused
from ..typetable.declared import Declared, Sort
from ..typetable.types import type_of
from .entry import module_of
from .keys import TYPE_KEYS, check_keys
from .nodes import Items, Node, Pairs, Text, text_of, words_of
from .schema import SchemaError, Types, parse_field, parse_type, parse_value

_SORTS: dict[str, Sort] = {"enums": "enum", "structs": "struct", "classes": "class"}
# An enum's own attributes.
_NO_MEMBERS = ("mro", "name", "value")


class _Item(NamedTuple):
    """`key` is that of the file, and `settings` that file's root."""

    key: str
    name: Text
    node: Pairs
    module: str
    settings: Pairs


class Declarations(NamedTuple):
    by_name: Types
    types: tuple[OwnType, ...]
    constants: tuple[NamedValue, ...]


def read_declarations(files: Sequence[Pairs], report: Report) -> Declarations:
    items = _items(files, report)
    by_name: dict[str, Declared] = {}
    for item in (each for each in items if each.key in _SORTS):
        declared = by_name[item.name.value] = Declared(
            _SORTS[item.key], item.name.value, item.module
        )
        with report.collecting():
            if declared.sort == "enum":
                by_name[declared.name] = replace(
                    declared, members=_members(_needed(item, "values"))
                )
    types, constants = [], []
    for item in items:
        with report.collecting():
            if item.key in _SORTS:
                types.append(_own_type(item, by_name, report))
            else:
                constants.append(_constant(item, by_name, report))
    with report.collecting():
        types = _inner_first(types)
    return Declarations(by_name, tuple(types), tuple(constants))


def _items(files: Sequence[Pairs], report: Report) -> list[_Item]:
    found: dict[str, _Item] = {}
    for settings, key in ((each, key) for each in files for key in TYPE_KEYS if each.get(key)):
        section = settings.pairs[key][1]
        if not isinstance(section, Pairs):
            hint = "write `Name:`, and its keys below that"
            report.error(Problem(f"`{key}` must map names to declarations", hint, section.location))
            continue
        for name, node in section.pairs.values():
            with report.collecting():
                _check_name(name, found, is_type=key in _SORTS)
                if not isinstance(node, Pairs):
                    hint = f"its keys are: {', '.join(TYPE_KEYS[key])}"
                    raise Problem(f"`{name.value}` must be a mapping", hint, node.location)
                check_keys(node, TYPE_KEYS[key], report)
                module = module_of(given) if (given := node.get("python_module")) else ""
                found[name.value] = _Item(key, name, node, module, settings)
    return list(found.values())


def _check_name(name: Text, earlier: dict[str, _Item], *, is_type: bool) -> None:
    word = name.value
    if not is_python_name(word) or word.startswith("_") or (is_type and not is_cpp_name(word)):
        hint = f"start with a letter, and use no keyword of Python{' or C++' * is_type}"
        raise Problem(f"`{word}` cannot be a name here", hint, name.location)
    if is_type and (word in typetable.ROWS or word in ("list", "optional", "tuple")):
        raise Problem(
            f"`{word}` is one of Opsmith's own types", "choose another name", name.location
        )
    if word in earlier:
        hint = f"the first is at {earlier[word].name.location}"
        raise Problem(f"`{word}` is declared twice", hint, name.location)


def _needed(item: _Item, key: str) -> Node:
    if (node := item.node.get(key)) is None:
        raise Problem(f"`{item.name.value}` has no `{key}`", "add it", item.name.location)
    return node


def _members(node: Node) -> tuple[tuple[str, str], ...]:
    words = words_of(node, "`values`")
    if len(words) > limits.MEMBERS:
        raise Problem(f"more than {limits.MEMBERS:,} values", "take an `int`", node.location)
    members: dict[str, str] = {}
    taken = {*_NO_MEMBERS, *(word.value for word in words)}
    for word in words:
        text = word.value
        if not is_identifier(text) or text.startswith("_"):
            hint = "start with a letter; for any other text, give a `str` its `choices`"
            raise Problem(f"`{text}` cannot be a member of an enum", hint, word.location)
        if text in members:
            raise Problem(f"`{text}` is repeated", "keep one", word.location)
        members[text] = (
            text if is_python_name(text) and text not in _NO_MEMBERS else unused(text, taken)
        )
        taken.add(members[text])
    return tuple((name, text) for text, name in members.items())


def _doc(item: _Item, names: Sequence[str], report: Report, *, needs_all: bool = False) -> Doc:
    # Imported here because foreign files, which are the large ones, have no docs.
    from .doc import in_markup, parse_attributes, usual_descriptions

    text = text_of(_needed(item, "doc"), "`doc`")
    usual = usual_descriptions(item.settings.get("args")) if needs_all else {}
    doc = in_markup(parse_attributes(text, names, usual, report), item.settings)
    for name in (each for each in names if needs_all and each not in doc.parameters):
        hint = f"add `{name}: ...` to the doc, under `Attributes:`"
        report.error(
            Problem(f"`{item.name.value}` has no description of `{name}`", hint, text.location)
        )
    return doc


def _own_type(item: _Item, types: Types, report: Report) -> OwnType:
    declared = types[item.name.value]
    fields = _fields(_needed(item, "fields"), types) if declared.sort == "struct" else ()
    names = [*declared.words, *(field.name for field in fields)]
    doc = _doc(item, names, report, needs_all=bool(fields))
    return OwnType(declared, item.name.location, doc, fields)


def _fields(node: Node, types: Types) -> tuple[Argument, ...]:
    if not isinstance(node, Items) or not 0 < len(node.items) <= limits.PARAMETERS:
        hint = "write `[int size=1, str name]`"
        raise Problem(
            f"`fields` must list from 1 to {limits.PARAMETERS} fields", hint, node.location
        )
    fields: dict[str, Argument] = {}
    for text in (text_of(each, "a field") for each in node.items):
        try:
            field = parse_field(text.value, types)
        except SchemaError as error:
            raise Problem(error.message, error.hint, text.at(error.offset)) from None
        place, name = text.at(field.offset), python_name(field.name)
        _check_plain(field.type, "a field", text.location)
        if field.alias or field.variadic:
            raise Problem("a field takes no mark", "write `Type name`", text.location)
        if name == "self" or name.startswith("_"):
            raise Problem(f"`{name}` cannot name a field", "choose another name", place)
        if name in fields:
            raise Problem(f"the field `{name}` is repeated", "rename one of them", place)
        fields[name] = field
    return tuple(fields.values())


def _check_plain(type_: Type, what: str, location: Location) -> None:
    if type_.holds_objects or not (type_.row.primitive or type_.declared):
        hint = "use bool, int, float, str, an enum or a struct, or an optional or a list of those"
        raise Problem(f"{what} cannot have the type `{type_.base}`", hint, location)


def _inner_first(types: list[OwnType]) -> list[OwnType]:
    by_name = {each.declared.name: each for each in types}
    held = {
        name: [f.type.base for f in each.fields if f.type.base in by_name]
        for name, each in by_name.items()
    }
    depths: dict[str, int] = {}
    try:
        for name in TopologicalSorter(held).static_order():
            depths[name] = 1 + max((depths[inner] for inner in held[name]), default=0)
            if depths[name] > limits.TYPE_DEPTH:
                message = f"structs nest deeper than {limits.TYPE_DEPTH} levels here"
                raise Problem(message, "flatten them", by_name[name].location)
    except CycleError as error:
        name = error.args[1][0]
        raise Problem(
            f"`{name}` holds itself", "a struct cannot; use a class", by_name[name].location
        ) from None
    return sorted(types, key=lambda each: depths[each.declared.name])


def _constant(item: _Item, types: Types, report: Report) -> NamedValue:
    text = text_of(_needed(item, "type"), "`type`")
    try:
        type_ = parse_type(text.value, types)
        one = type_.element if type_.name == "list" else type_
        is_enum = bool(one and one.own and one.own.members)
        is_named = type_.name in ("ScalarType", "None")
        if one is None or one.element or not (one.row.primitive or is_enum or is_named):
            hint = "use bool, int, float, str or an enum, or a list of one; or ScalarType or None"
            raise Problem(f"a constant cannot have the type `{type_}`", hint, text.location)
        node = _needed(item, "value")
        if isinstance(node, Pairs) or isinstance(node, Items) != (one is not type_):
            hint = "write a list for a list type, and else one value"
            raise Problem(f"this is no `{type_}`", hint, node.location)
        values: list[Value] = []
        for each in node.items if isinstance(node, Items) else [node]:
            is_text = one.row.primitive is str and isinstance(each, Text)
            text = each if is_text and isinstance(each, Text) else text_of(each, "a value")
            word = re.sub(r"\.(?=inf|nan)", "", text.value)
            if one.row.primitive is float and word == "nan":
                values.append(math.nan)
            else:
                values.append(text.value if is_text else parse_value(word, one))
    except SchemaError as error:
        raise Problem(
            error.message.replace("a default", "a value"), error.hint, text.at(error.offset)
        ) from None
    value = values[0] if one is type_ else tuple(values)
    doc = _doc(item, [], report)
    constant = NamedValue(item.name.value, item.module, type_, value, item.name.location, doc)
    if not is_python_name(constant.name):
        hint = "what follows the module's prefix must be a Python name"
        raise Problem(f"`{constant.name}` cannot be a name here", hint, constant.location)
    return constant


def struct_operators(struct: OwnType) -> Iterator[Operator]:
    """The constructor and the fields, as entries, so that every output treats them as members."""
    owner = type_of(struct.declared)
    this = Argument("self", owner)

    def member(
        variant: str, name: str, arguments: Sequence[Argument], result: Type | None, doc: Doc
    ) -> Operator:
        returns = (Return(result),) if result else ()
        schema = Schema(owner.name, name, "" if result else "set", tuple(arguments), returns)
        return Operator(
            schema, struct.location, "", variants=frozenset({variant}), doc=doc, owner=owner
        )

    yield member("constructor", "__init__", struct.fields, owner, struct.doc)
    for field in struct.fields:
        doc = Doc(" ".join(struct.doc.parameters.get(field.name, "").split()))
        yield member("property", field.name, [this], field.type, doc)
        yield member("setter", field.name, [this, Argument("value", field.type)], None, doc)


def check_fresh_structs(
    types: Sequence[OwnType], operators: Sequence[Operator], report: Report
) -> None:
    """`Options()` needs a default for each field."""
    lacking = {
        t.declared.name: next((f.name for f in t.fields if not f.default), "") for t in types
    }

    def is_fresh(value: Value) -> bool:
        return any(map(is_fresh, value)) if isinstance(value, tuple) else isinstance(value, Fresh)

    for operator in operators if any(lacking.values()) else ():
        for argument in operator.schema.arguments:
            name = argument.type.base
            if argument.default and lacking.get(name) and is_fresh(argument.default.value):
                message = f"`{name}()` lacks `{lacking[name]}`, which has no default"
                report.error(Problem(message, "give that field a default", operator.location))
