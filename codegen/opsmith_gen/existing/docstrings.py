"""Makes stubs from the signatures that pybind11 and nanobind put in docstrings."""

import ast
import keyword
import re
from collections.abc import Iterator
from textwrap import dedent, indent
from typing import Any, TypeAlias

# What the worker's `outline` says of one name.
Item: TypeAlias = dict[str, Any]

_IMPORTS = """
import collections.abc, enum, numpy, numpy.typing, os, typing
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import Annotated, Dict, List, Literal, Optional, Tuple, Union, overload
"""
_TOKEN = re.compile(r"""'(?:\\.|[^'\\])*'|"(?:\\.|[^"\\])*"|->|[^'"]|.""")


def stubs(modules: dict[str, Item]) -> dict[str, str]:
    """The text of each module's stub, by its path."""
    files = {}
    for module, item in modules.items():
        lines = [repr(item["doc"]), _IMPORTS, f"import {module.partition('.')[0]}"]
        lines += _body(item["members"], in_class=False)
        files[f"{module.replace('.', '/')}/__init__.pyi"] = "\n".join(lines) + "\n"
    return files


def _body(members: dict[str, Item], *, in_class: bool) -> Iterator[str]:
    for name, item in members.items():
        if not name.isidentifier() or keyword.iskeyword(name):
            continue
        match item["role"]:
            case "import":
                yield f"from {item['module']} import {name}"
            case "constant":
                yield f"{name}: {item['type']} = {item['source']}"
            case "enum":
                words = (each for each in item["words"] if not keyword.iskeyword(each))
                body = [repr(item["doc"]), *(f"{word} = ..." for word in words)]
                yield f"class {name}(enum.Enum):\n" + indent("\n".join(body), "    ")
            case "class":
                body = [repr(item["doc"]), *_body(item["members"], in_class=True)]
                yield f"class {name}({', '.join(item['bases'])}):\n" + indent(
                    "\n".join(body), "    "
                )
            case "property":
                for mark, doc in [("property", item["doc"]), (f"{name}.setter", item["setter"])]:
                    signatures = _overloads("", doc) if doc is not None else []
                    for parameters, result, _ in signatures[:1]:
                        yield f"@{mark}\ndef {name}({parameters}) -> {result}: {item['text']!r}"
            case role:
                for parameters, result, text in _overloads(name, item["doc"]):
                    mark = "@staticmethod\n" * (in_class and role == "static")
                    yield f"{mark}def {name}({parameters}) -> {result}: {text!r}"


def _overloads(name: str, doc: str) -> list[tuple[str, str, str]]:
    """The parameters, the result and the text of each. Without a signature, it takes anything."""
    line = rf"^(?:\d+\. )?`*(?:def )?{name or '[A-Za-z_0-9]*'}\((.*)\) -> (.+?)`*$"
    numbered = re.search(r"^Overloaded function\.\n\n(?=1\. )", doc, re.MULTILINE)
    parts = re.split(line, doc[numbered.end() :] if numbered else doc, flags=re.MULTILINE)[1:]
    texts = [dedent(text).strip() for text in parts[2::3]]
    found = [
        (
            ", ".join(_parameters(parameters)),
            _annotation(result),
            text or texts[-1] * (not numbered),
        )
        for parameters, result, text in zip(parts[::3], parts[1::3], texts, strict=True)
    ]
    return found or [("*args, **kwargs", "typing.Any", doc)]


def _split(text: str, separator: str) -> list[str]:
    """At each separator that is within no brackets or quotes."""
    parts, depth = [""], 0
    for token in _TOKEN.findall(text):
        depth += (token in "([{<") - (token in ")]}>")
        if token == separator and not depth:
            parts.append("")
        else:
            parts[-1] += token
    return [part.strip() for part in parts]


def _parameters(text: str) -> Iterator[str]:
    for part in filter(None, _split(text, ",")):
        declaration, *default = _split(part, "=")
        name, _, type_ = declaration.partition(":")
        name += "_" * keyword.iskeyword(name)
        yield name + f": {_annotation(type_)}" * bool(type_) + "".join(map(_default, default[:1]))


def _annotation(text: str) -> str:
    """As a string, since it may be C++. nanobind's arrays are spelt as in its own stubs."""

    def array(match: re.Match[str]) -> str:
        return f"Annotated[numpy.typing.NDArray, dict({match[1].replace('*', 'None')})]"

    return repr(re.sub(r"\b(?:numpy\.)?ndarray\[(\w+=[^][]*)\]", array, text.strip()))


def _default(source: str) -> str:
    source = re.sub(r"^<([\w.]+): -?\d+>$", r"\1", source)
    try:
        ast.parse(source, mode="eval")
    except (SyntaxError, ValueError):
        source = "..."
    return f" = {source}"
