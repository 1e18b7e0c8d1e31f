"""Runs the examples in the declarations' docs."""

import doctest
from collections.abc import Iterator
from importlib.util import find_spec
from typing import Any, NamedTuple, TypeAlias

from ..signatures.api import Api, Function, Signature
from ..typetable.kinds import packages_named
from .findings import Finding, Result
from .process import Worker, WorkerLostError

# By parameter: the `source` of a value, and for an array also its `shape` and `dtype`.
Given: TypeAlias = dict[str, dict[str, Any]]


class Example(NamedTuple):
    """The examples of one doc, which share their variables."""

    subject: str
    text: str


def examples(api: Api) -> Iterator[Example]:
    seen = set()
    docs = [(f.callee, s.operator.doc) for f in api.functions for s in f.signatures]
    docs += [(each.declared.path, each.doc) for each in api.library.types]
    for path, doc in [*docs, *((each.path, each.doc) for each in api.library.constants)]:
        text = "\n\n".join(doc.examples) if doc else ""
        if text not in seen and doctest.DocTestParser().get_examples(text):
            seen.add(text)
            yield Example(f"{api.library.name}.{path}", text)


def calls_in(function: Function, signature: Signature, library: str, worker: Worker) -> list[Given]:
    """The arguments of each call of a function in its examples, by the names of its parameters."""
    doc = signature.operator.doc
    text = "\n\n".join(doc.examples) if doc and not function.is_of_tensor else ""
    named = packages_named(text)
    if not text or not all(name == library or find_spec(name) for name in named):
        return []
    module = f"{library}.{function.module}".rstrip(".")
    path = (
        function.callee.removeprefix(f"{function.module}.") if function.module else function.callee
    )
    if function.role not in ("function", "constructor", "method", "static"):
        return []
    try:
        reply = worker.ask(
            "calls_in",
            is_import=True,
            text=text,
            modules=[library, *named],
            module=module,
            path=path,
        )
    except WorkerLostError:
        return []  # Running the examples reports it.
    names = ["self"] * signature.has_self + [parameter.name for parameter in signature.positional]
    calls = [
        dict(zip(names, args, strict=False)) | kwargs for args, kwargs in reply.get("calls", ())
    ]
    return [{name: value for name, value in call.items() if value} for call in calls]


def run(example: Example, worker: Worker, result: Result) -> None:
    subject, text = example
    named = packages_named(text)
    if absent := [name for name in named if name != result.library and not find_spec(name)]:
        result.skipped.append(
            f"The example of {subject} needs {absent[0]}, which is not installed."
        )
        return
    result.examples += 1
    modules = [result.library, *named]
    try:
        worker.ask("require", is_import=True, modules=modules)
        failure = worker.ask("example", text=text, modules=modules)
    except WorkerLostError as lost:
        result.findings.append(Finding(lost.fault, subject, f"in the example: {lost.detail}", text))
        return
    if "trouble" in failure:
        result.findings.append(Finding("example", subject, failure["trouble"], text))
    elif failure:
        wanted, got = (failure[key].rstrip() or "nothing" for key in ("wanted", "got"))
        detail = f"expected:\n{wanted}\ngot:\n{got}"
        result.findings.append(Finding("example", subject, detail, failure["source"].rstrip()))
