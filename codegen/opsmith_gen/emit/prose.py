"""A signature's documentation, which `help()`, the stub and the page all take from here."""

import re
from dataclasses import replace
from textwrap import indent

from ..model.declared import NamedValue, OwnType
from ..model.doc import Doc
from ..model.rules import Apply, Variable
from ..names import python_name
from ..signatures.api import Api, Function, ResultClass, Signature
from ..signatures.common import common_signature
from ..signatures.spelling import synopsis

TENSOR_SUMMARY = "An array of numbers with a shape, a dtype and a device."
_OUT = "Where to write the result, which is then returned. It must have the result's shape."


def describe(signature: Signature) -> Doc | None:
    """The doc as it applies to one signature: its `parameters` have their Python names."""
    operator = signature.operator
    if operator.doc is None:
        return None
    written = {"out": _OUT} | dict(operator.doc.parameters)
    parameters = {
        p.name: written[p.argument.name] for p in signature.parameters if p.argument.name in written
    }
    doc = replace(operator.doc, parameters=parameters)
    if signature.has_self and all(p.name != "input" for p in signature.parameters):
        doc = _renamed(doc, "`input`", "`self`")
    if signature.in_place:
        target = signature.bound[0].name
        summary = f"{doc.summary} The result is written to `{target}`, in place."
        if not operator.rules:
            summary = f"{doc.summary} `{target}` itself becomes that view."
        return replace(doc, summary=summary, returns=f"`{target}` itself.", examples=())
    return doc


def _renamed(doc: Doc, old: str, new: str) -> Doc:
    return replace(
        doc,
        summary=doc.summary.replace(old, new),
        body=doc.body.replace(old, new),
        parameters={name: text.replace(old, new) for name, text in doc.parameters.items()},
        returns=doc.returns.replace(old, new),
        raises=tuple((name, text.replace(old, new)) for name, text in doc.raises),
        notes=tuple(text.replace(old, new) for text in doc.notes),
    )


def shapes(signature: Signature) -> dict[str, str]:
    """The shape of each tensor, by its name. Empty unless the entry declares more than a rule."""
    operator = signature.operator
    if not (operator.shapes.patterns or operator.has_dynamic_sizes):
        return {}
    names = {parameter.argument.name: parameter.name for parameter in signature.bound}
    patterns = {p.argument: p.text for p in operator.shapes.patterns}
    found = {name: patterns[argument] for argument, name in names.items() if argument in patterns}
    returns = operator.schema.returns
    for index, rule in operator.rules_by_result.items():
        match rule.shape:
            case Apply("like", (Variable(name),)) if name in patterns:
                text = patterns[name]
            case Apply():
                text = re.sub(r"\bself\b", names.get("self", "self"), rule.text)
            case _:
                continue
        label = f".{returns[index].name}" if returns[index].name else f"[{index}]"
        condition = f" if {names[rule.condition]}" if rule.condition else ""
        found[f"result{label if returns[1:] else ''}"] = text + condition
    return found


def docstring_text(signature: Signature) -> str:
    """The doc as a Google-style docstring. Empty if there is none."""
    doc = describe(signature)
    if doc is None:
        return ""
    operator = signature.operator
    history = [f"Added in version {operator.added}."] if operator.added else []
    history += [f"Changed in version {version}: {text}" for version, text in operator.changed]
    layouts = f"The layouts are {', '.join(operator.layouts)}." if operator.layouts else ""
    doc = replace(doc, body="\n\n".join(filter(None, [doc.body, layouts, *history])))
    return _docstring(doc, "Args", operator.deprecated, shapes(signature))


def joint_docstring(function: Function) -> str:
    """One docstring for all overloads: the first one's, with what the others add to its start."""
    docs = [doc for signature in function.signatures if (doc := describe(signature))]
    if len(docs) < 2:
        return docstring_text(function.signatures[0])
    first, *others = dict.fromkeys("\n\n".join(filter(None, [d.summary, d.body])) for d in docs)
    parameters = {name: text for doc in docs[::-1] for name, text in doc.parameters.items()}
    shown = [part.partition("=")[0] for part in common_signature(function)]
    if not any(part.startswith("**") for part in shown):
        parameters = {n: text for n, text in parameters.items() if {n, f"*{n}"} & set(shown)}
    examples = tuple(dict.fromkeys(example for doc in docs for example in doc.examples))
    body = "\n\n".join(others)
    doc = replace(docs[0], summary=first, body=body, parameters=parameters, examples=examples)
    return _docstring(doc, "Args", "", {})


def result_summary(record: ResultClass, api: Api) -> str:
    names = " and ".join(f"`{path}`" for path in api.returners[record])
    return f"The named tuple that comes from {names}."


def type_text(own: OwnType | NamedValue) -> str:
    """The docstring of a declared type or constant."""
    described = {python_name(name): text for name, text in own.doc.parameters.items()}
    return _docstring(replace(own.doc, parameters=described), "Attributes", "", {})


def _docstring(doc: Doc, title: str, deprecated: str, patterns: dict[str, str]) -> str:
    sections = [
        ("Deprecated", deprecated),
        (title, "\n".join(_item(name, text) for name, text in doc.parameters.items())),
        ("Returns", doc.returns),
        ("Shapes", "\n".join(_item(name, text) for name, text in patterns.items())),
        ("Raises", "\n".join(_item(name, text) for name, text in doc.raises)),
        ("Warns", "\n".join(_item(name, text) for name, text in doc.warns)),
        *(("Warning", warning) for warning in doc.warnings),
        ("See Also", doc.see_also),
        *(("Note", note) for note in doc.notes),
        ("References", doc.references),
        *(("Example", example) for example in doc.examples),
    ]
    blocks = [f"{title}:\n{indent(text, '    ')}" for title, text in sections if text]
    return "\n\n".join(filter(None, [doc.summary, doc.body, *blocks]))


def _item(name: str, text: str) -> str:
    return f"{name}: {indent(text, '    ').lstrip()}"


def help_text(function: Function) -> str:
    """What `help()` shows under the signature: each text, after the overloads that it is for."""
    if len(function.signatures) == 1:
        return docstring_text(function.signatures[0])
    by_text: dict[str, list[str]] = {}
    for signature in function.signatures:
        by_text.setdefault(docstring_text(signature), []).append(synopsis(function, signature))
    blocks = ["\n".join(lines) + (text and f"\n\n{text}") for text, lines in by_text.items()]
    return "\n\n".join(blocks)
