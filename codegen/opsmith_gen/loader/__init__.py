"""Reads declaration files into the model."""

import sys
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from textwrap import dedent

from ..diagnostics import Location, Problem, Report, suggest
from ..model.library import MEMBER_VARIANTS, Library, Operator
from ..model.schema import TENSOR
from ..names import is_cpp_name, is_python_name
from ..typetable.kinds import DASK, KINDS, NUMPY, OWN
from .declared import check_fresh_structs, read_declarations, struct_operators
from .file import File, operators_in, read_file
from .nodes import Node, Text, text_of, words_of

STAND_IN_NAME = "library"

_TENSOR_MEMBERS = Path(__file__).with_name("tensor.yaml")


def load(
    paths: Sequence[Path], name: str | None, report: Report, *, needs_name: bool = True
) -> Library:
    """The library that the files form. It is complete only if `report` has not failed.

    `name` overrides the files' own. Without `needs_name`, files that give none get a stand-in.
    """
    files = []
    for path in paths:
        with report.collecting():
            files.append(read_file(path, report))
    declared = read_declarations([file.settings for file in files if file.settings], report)
    operators = []
    for file in list(files):
        try:
            operators += operators_in(file, declared.by_name, report)
        except Problem as problem:
            report.error(problem)
            files.remove(file)
    arrays = _arrays(files, report)
    operators = _merge(operators, report)
    operators += [op for each in declared.types if each.fields for op in struct_operators(each)]
    check_fresh_structs(declared.types, operators, report)
    if NUMPY.name not in arrays:
        operators = _without_conventions(operators, report)
    name = _name(files, name, report)
    others = (node for node in _settings(files, "library") if isinstance(node, Text))
    otherwise = next((node.location for node in others if node.value.strip() != name), None)
    if name is None and needs_name and len(files) == len(paths):
        hint = "pass `--name NAME`, or add `library: NAME` to a library file"
        report.error(Problem("the library has no name", hint))
    name = name or STAND_IN_NAME
    if OWN.name in arrays:
        operators = _tensor_members(name, operators, report) + operators
    docs = []
    for node in _settings(files, "doc"):
        with report.collecting():
            docs.append(dedent(text_of(node, "`doc`").value).strip())
    return Library(
        name,
        arrays,
        tuple(operators),
        tuple(paths),
        "\n\n".join(docs),
        otherwise,
        declared.types,
        declared.constants,
    )


def check_library_name(name: str, location: Location | None = None) -> None:
    top, *inner = parts = name.split(".")
    if not all(is_python_name(part) and is_cpp_name(part) for part in parts):
        hint = "use ASCII letters, digits and underscores, and no keyword of Python or C++"
        raise Problem(f"`{name}` cannot name a library", hint, location)
    if inner and "opsmith" in parts:
        hint = "its C++ namespace would hide Opsmith's own: choose another"
        raise Problem(f"`{name}` cannot name a library", hint, location)
    modules = sys.stdlib_module_names | {k.module for k in KINDS.values() if k.reserves_name}
    if top.lower() in ("build", "csrc", "docs") or top in modules:
        hint = "an output folder or a module that the library needs has that name: choose another"
        raise Problem(f"`{name}` cannot name a library", hint, location)


def _settings(files: list[File], key: str) -> list[Node]:
    return [node for file in files if file.settings and (node := file.settings.get(key))]


def _name(files: list[File], override: str | None, report: Report) -> str | None:
    name = None
    for node in _settings(files, "library"):
        with report.collecting():
            declared = text_of(node, "`library`").value.strip()
            if name not in (None, declared):
                message = f"this file is for `{declared}`, but an earlier one is for `{name}`"
                raise Problem(message, "generate one library at a time", node.location)
            name = declared
            check_library_name(declared, node.location)
    if override is None:
        return name
    with report.collecting():
        check_library_name(override)
    return override


def _arrays(files: list[File], report: Report) -> tuple[str, ...]:
    """The kinds, in the order in which stubs list them. The default is a Tensor of its own."""
    listed: set[str] = set()
    for node in _settings(files, "arrays"):
        with report.collecting():
            words = words_of(node, "`arrays`")
            for word in words:
                if word.value not in KINDS:
                    hint = suggest(word.value, KINDS)
                    raise Problem(f"unknown kind of array `{word.value}`", hint, word.location)
            if listed and listed != {word.value for word in words}:
                message = "`arrays` differs from that of an earlier file"
                raise Problem(message, "give it in one file only", node.location)
            listed = {word.value for word in words}
            if DASK.name in listed and NUMPY.name not in listed:
                message = "the blocks of Dask's arrays are NumPy's"
                raise Problem(message, "add `numpy` to `arrays`", node.location)
    if not listed or any(file.settings is None for file in files):
        listed.add(OWN.name)
    return tuple(kind for kind in KINDS if kind in listed)


def _merge(operators: list[Operator], report: Report) -> list[Operator]:
    merged: dict[str, Operator] = {}
    for operator in _without_namespaces(operators):
        name = operator.schema.full_name
        earlier = merged.get(name)
        if earlier and earlier.foreign and earlier.location.source == operator.location.source:
            report.reject(_repetition(operator, earlier), name, foreign=True)
        elif earlier and not earlier.foreign:
            hint = f"the first is at {earlier.location}; give one an overload name, as in `f.other`"
            if operator.foreign:
                hint = f"for {earlier.location} to replace this one, name the foreign file first"
            report.error(Problem(f"`{name}` is declared twice", hint, operator.location))
        else:
            merged[name] = operator
    return list(merged.values())


def _without_conventions(operators: list[Operator], report: Report) -> list[Operator]:
    for operator in [each for each in operators if each.follows_numpy][:1]:
        report.warn(
            "`conventions: numpy` has no effect: add `numpy` to `arrays`", operator.location
        )
    return [replace(op, follows_numpy=False) if op.follows_numpy else op for op in operators]


def _repetition(operator: Operator, earlier: Operator) -> Problem:
    first = f"the entry on line {earlier.location.line}"
    message = f"it repeats {first}"
    if operator.schema != earlier.schema:
        message = f"{first} has that name, with another schema"
    return Problem(message, "the first one is bound", operator.location)


def _has_plain_namespace(operator: Operator) -> bool:
    """That of a declared class's member is the class."""
    return bool(operator.schema.namespace) and not (operator.owner and operator.owner.declared)


def _without_namespaces(operators: list[Operator]) -> list[Operator]:
    """Drop each `ns::`, or turn it into `ns_` where two namespaces have the same name."""
    namespaces = defaultdict(set)
    for operator in operators:
        if _has_plain_namespace(operator):
            namespaces[operator.schema.name].add(operator.schema.namespace)
    renamed = []
    for operator in operators:
        schema = operator.schema
        if _has_plain_namespace(operator):
            prefix = f"{schema.namespace}_" if len(namespaces[schema.name]) > 1 else ""
            schema = replace(schema, namespace="", name=prefix + schema.name)
        renamed.append(operator if schema is operator.schema else replace(operator, schema=schema))
    return renamed


def _tensor_members(name: str, operators: list[Operator], report: Report) -> list[Operator]:
    """The members of every own Tensor class, less those that the library declares itself."""
    declared = {
        op.schema.name for op in operators if op.variants & MEMBER_VARIANTS and op.owner == TENSOR
    }
    members = []
    for member in operators_in(read_file(_TENSOR_MEMBERS, report), {}, report):
        if member.doc and member.schema.name not in declared:
            examples = tuple(text.replace("LIBRARY", name) for text in member.doc.examples)
            doc = replace(member.doc, examples=examples)
            members.append(replace(member, builtin=True, family="Tensor", doc=doc))
    return members
