"""What the page of a class says: of Tensor, or of a declared class, struct or enum."""

from collections.abc import Sequence
from dataclasses import replace

from ..model.declared import NamedValue, OwnType
from ..names import is_dunder
from ..signatures.api import Api, Function, source_of
from . import markup
from .entries import Entries, Entry, with_doc


def with_constructors(bare: Entry, members: Sequence[Function], entries: Entries) -> list[Entry]:
    """An entry for each constructor, the first of which says what the class is."""
    found = [entry for f in members if f.role == "constructor" for entry in entries.of(f)]
    if not found:
        return [bare]
    first, *others = found
    return [
        first._replace(
            text=[*bare.text, *first.text],
            asides=[*bare.asides, *first.asides],
            references=[*bare.references, *first.references],
            notes=[*bare.notes, *first.notes],
            examples=[*bare.examples, *first.examples],
        ),
        *others,
    ]


def sections(members: Sequence[Function], entries: Entries) -> list[tuple[str, list[Entry]]]:
    found: dict[str, list[Entry]] = {"Properties": [], "Methods": [], "Special methods": []}
    for function in (each for each in members if each.role != "constructor"):
        title = "Special methods" if is_dunder(function.name) else "Methods"
        found["Properties" if function.role == "property" else title] += entries.of(function)
    return list(found.items())


def describe_type(
    own: OwnType, api: Api, entries: Entries
) -> tuple[list[Entry], list[tuple[str, list[Entry]]]]:
    """The entries of the class itself, and the sections of its members."""
    declared, link, members = own.declared, entries.linker(), api.members[own.declared.name]
    module = f"{api.library.name}.{declared.module}".rstrip(".")
    bare = with_doc(Entry("class", declared.name, module), replace(own.doc, parameters={}), link)
    if declared.sort == "enum":
        values = [
            Entry(
                "attribute",
                f"{declared.name}.{name}",
                module,
                value=repr(word),
                text=markup.blocks(own.doc.parameters.get(word, ""), link),
            )
            for name, word in declared.members
        ]
        return [bare], [("Members", values)]
    if declared.sort == "struct":
        constructor, *fields = (entry for each in members for entry in entries.of(each))
        return [constructor._replace(parameters=())], [
            ("Fields", [e._replace(facts=()) for e in fields])
        ]
    can_pickle = any(
        function.owner and function.owner.declared == declared for function in api.pickling
    )
    first, *others = with_constructors(bare, members, entries)
    facts = [*first.facts, ("Pickling", markup.blocks("Yes, and copying" if can_pickle else "No"))]
    return [first._replace(facts=facts), *others], sections(members, entries)


def describe_constant(constant: NamedValue, library: str, entries: Entries) -> Entry:
    module = f"{library}.{constant.module}".rstrip(".")
    type_ = entries.annotation(constant.annotation)
    value = source_of(constant.value)
    entry = Entry(
        "data",
        constant.name,
        module,
        type=type_,
        value=f"({value[1:-1]})" if constant.type.element else value,
    )
    return with_doc(entry, constant.doc, entries.linker())
