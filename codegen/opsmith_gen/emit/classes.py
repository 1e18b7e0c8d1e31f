"""What a page says about the package's classes, from the docstrings in their source."""

import ast
from collections.abc import Iterator
from typing import NamedTuple

from docstring_parser.google import parse as parse_docstring

from ..model.doc import Doc
from ..signatures.api import Api
from .entries import Entries, Entry, with_doc
from .prose import TENSOR_SUMMARY
from .small_classes import source_of_classes

_CONSTRUCTORS = ("__init__", "__new__")


class Class(NamedTuple):
    """`entries` has that of the class itself first, and then those of its public members."""

    summary: str
    entries: list[Entry]


def read_classes(api: Api, entries: Entries) -> dict[str, Class]:
    """The small classes that the package exports, and `Tensor` without its operators."""
    library = api.library
    found = {}
    if library.has_own_tensor:
        entry = with_doc(Entry("class", "Tensor", library.name), Doc(TENSOR_SUMMARY))
        found["Tensor"] = Class(TENSOR_SUMMARY, [entry])
    for node in ast.parse(source_of_classes(library)).body if api.classes else ():
        if isinstance(node, ast.ClassDef) and node.name in api.classes:
            found[node.name] = _class(node, library.name, entries)
    return found


def _class(node: ast.ClassDef, module: str, entries: Entries) -> Class:
    functions = [child for child in node.body if isinstance(child, ast.FunctionDef)]
    constructor = next((f for f in functions if f.name in _CONSTRUCTORS), None)
    parameters = f"({', '.join(_parameters(constructor, entries))})" if constructor else ""
    doc = _doc(node)
    found = [with_doc(Entry("class", node.name + parameters, module), doc)]
    for function in functions:
        if not function.name.startswith("_"):
            name = f"{node.name}.{function.name}"
            result = entries.annotation(ast.unparse(function.returns or ast.Constant(None)))
            if "property" in map(ast.unparse, function.decorator_list):
                entry = Entry("property", name, module, type=result)
            else:
                parts = ", ".join(_parameters(function, entries))
                entry = Entry("method", f"{name}({parts}) -> {result}", module)
            found.append(with_doc(entry, _doc(function)))
    return Class(doc.summary, found)


def _parameters(function: ast.FunctionDef, entries: Entries) -> Iterator[str]:
    """The parts between the parentheses, after `self` or `cls`."""
    arguments = function.args
    positional = [*arguments.posonlyargs, *arguments.args]
    defaults = [*[None] * (len(positional) - len(arguments.defaults)), *arguments.defaults]
    pairs = zip(
        [*positional, *arguments.kwonlyargs], [*defaults, *arguments.kw_defaults], strict=True
    )
    for argument, default in list(pairs)[1:]:
        if argument in arguments.kwonlyargs[:1]:
            yield "*"
        annotation = entries.annotation(ast.unparse(argument.annotation or ast.Name("object")))
        yield f"{argument.arg}: {annotation}{f' = {ast.unparse(default)}' if default else ''}"
        if argument in arguments.posonlyargs[-1:]:
            yield "/"


def _doc(node: ast.ClassDef | ast.FunctionDef) -> Doc:
    parsed = parse_docstring(ast.get_docstring(node) or "")
    summary, _, body = (parsed.description or "").partition("\n\n")
    return Doc(
        summary=summary.strip(),
        body=body,
        parameters={item.arg_name: item.description or "" for item in parsed.params},
        returns=(parsed.returns and parsed.returns.description) or "",
        raises=tuple((item.type_name or "", item.description or "") for item in parsed.raises),
    )
