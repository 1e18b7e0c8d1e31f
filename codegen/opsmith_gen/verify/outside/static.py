"""The faults of a stub that show without a call."""

from collections.abc import Iterator
from typing import Any, TypeAlias

from ...existing.model import ANY, UNKNOWN, Definition, Interface
from ..findings import Finding

# What the worker says of each module and class: an `error`, or `all` its names and its `own`.
Survey: TypeAlias = dict[str, dict[str, Any]]


def present(interface: Interface, survey: Survey) -> list[Definition]:
    """The definitions that the module really has."""
    return [each for each in interface.definitions if _has(each.owner, each.name, survey)]


def _has(owner: str, name: str, survey: Survey) -> bool:
    return owner not in survey or name in survey[owner].get("all", ())


def findings(interface: Interface, survey: Survey) -> Iterator[Finding]:
    for file, line, message in interface.flaws:
        subject = file.removesuffix(".pyi").removesuffix("/__init__").replace("/", ".")
        text = f"line {line} of {file} is not Python: {message}"
        yield Finding("stub", subject, text, cause=f"{file}: {message}")
    yield from _names(interface, survey)
    for definition in present(interface, survey):
        parts = [part for hint in definition.hints for part in hint.parts()]
        for text in dict.fromkeys(part.text for part in parts if part.name == UNKNOWN):
            detail = f"`{text}` is not defined or imported, or its package is not installed"
            yield Finding("unresolved", definition.path, detail, cause=text)
        if any(part.name == ANY for part in parts):
            detail = "an annotation is `Any` or is missing, so the checkers accept anything"
            help_ = "name the type, or write `object` if any value will do"
            yield Finding("any", definition.path, detail, cause=ANY, suggestion=help_)


def _names(interface: Interface, survey: Survey) -> Iterator[Finding]:
    def lacking(owner: str, name: str, place: str) -> Finding:
        cause = f"{owner} in the {place}"
        return Finding("name", f"{owner}.{name}", f"missing from the {place}", cause=cause)

    for path, found in survey.items():
        class_ = interface.classes.get(path)
        if "error" in found:
            if "._" not in path:
                yield Finding("name", path, f"missing from the binding: {found['error']}")
            continue
        stubbed = set(class_.names if class_ else interface.modules[path])
        bases = [interface.classes.get(base) for base in class_.bases] if class_ else []
        stubbed.update(*(base.names for base in bases if base))
        if "__getattr__" not in stubbed and not (class_ and (class_.is_open or class_.members)):
            yield from (lacking(path, name, "stub") for name in found["own"] if name not in stubbed)
    # An instance with a `__dict__` may have attributes that its class lacks.
    named = [
        (each.owner, each.name)
        for each in interface.definitions
        if each.role != "property" or not _has(each.owner, "__dict__", survey)
    ]
    named += [each.path.rpartition(".")[::2] for each in interface.constants]
    named += [(each.path, name) for each in interface.classes.values() for name in each.members]
    for owner, name in named:
        if "error" not in survey.get(owner, {}) and not _has(owner, name, survey):
            yield lacking(owner, name, "binding")
