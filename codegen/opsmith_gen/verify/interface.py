"""Holds the library's names, defaults and `inspect.signature` against its stubs."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from ..diagnostics import Problem
from ..model.library import PICKLING
from ..signatures.api import Api
from . import stubs
from .findings import Finding, Result
from .process import Worker, WorkerLostError
from .stubs import ELLIPSIS, Scope, Slot

# Tensor has these through `object` or through C slots, which Python 3.11 gives no name.
_IMPLICIT = frozenset({"__hash__", "__buffer__"})
_IMPLICIT_IN_CLASSES = frozenset(
    {"__array_ufunc__", "__hash__", "__init__", "__reduce__", *PICKLING}
)
_PLACED = ("POSITIONAL_ONLY", "POSITIONAL_OR_KEYWORD")
_NAMED = ("POSITIONAL_OR_KEYWORD", "KEYWORD_ONLY")


def check(api: Api, package: Path, worker: Worker, result: Result) -> None:
    name = api.library.name
    for module in ("", *api.submodules):
        stub = stubs.read(package / f"{module or '_ops'}.pyi")
        declared = [f.name for f in api.by_module[module] if not f.is_member]
        native = _describe(worker, f"{name}.{module or '_ops'}", "")
        declared += [t.declared.name for t in api.library.types if t.declared.module == module]
        declared += [each.name for each in api.library.constants if each.module == module]
        _compare(f"{name}.{module}".rstrip("."), declared, stub, native, result)
        if not module and native["digest"] not in (api.digest, None):
            detail = "built from other declarations than these: run `opsmith build`"
            result.findings.append(Finding("stale", name, detail))
        classes = {
            t.declared.name: t.declared.members
            for t in api.library.types
            if t.declared.module == module
        }
        for class_ in ["Tensor"] * (api.library.has_own_tensor and not module) + list(classes):
            declared = [f.name for f in api.members[class_]] + [
                m for m, _ in classes.get(class_, ())
            ]
            native = _describe(worker, f"{name}.{module or '_ops'}", class_)
            implicit = (_IMPLICIT if class_ == "Tensor" else _IMPLICIT_IN_CLASSES) - set(declared)
            path = ".".join(filter(None, [name, module, class_]))
            _compare(path, declared, stub.classes.get(class_, Scope()), native, result, implicit)


def _describe(worker: Worker, module: str, class_: str) -> dict[str, Any]:
    try:
        native = worker.ask("describe", is_import=True, module=module, class_=class_)
    except WorkerLostError as lost:
        native = {"trouble": lost.detail}
    if "trouble" in native:
        raise Problem(f"cannot read `{module}`: {native['trouble']}", "run `opsmith build`")
    return native


def _compare(
    owner: str,
    declared: list[str],
    stub: Scope,
    native: dict[str, Any],
    result: Result,
    implicit: frozenset[str] = _IMPLICIT,
) -> None:
    members: dict[str, Any] = native["names"]
    places = {
        "the stub": stub.names & set(stub.exports),
        "the binding": members.keys() & {*(native["exports"] or ()), *stub.names},
    }
    for name in sorted({*declared, *stub.exports, *(native["exports"] or ())} - implicit):
        subject = f"{owner}.{name}"
        if lacking := [place for place, names in places.items() if name not in names]:
            result.findings.append(
                Finding("name", subject, f"missing from {' and '.join(lacking)}")
            )
            continue
        role = "property" if name in stub.properties else "value"
        role = "function" if name in stub.functions else role
        member = members[name]
        if member["role"] != role:
            detail = f"a {role} in the stub, but a {member['role']} in the binding"
            result.findings.append(Finding("name", subject, detail))
        elif role == "function":
            result.signatures += 1
            if "error" in member:
                details = [f"inspect.signature fails: {member['error']}"]
            else:
                shown = [Slot(*parameter) for parameter in member["parameters"]]
                details = list(dict.fromkeys(_differences(shown, stub.functions[name])))
            result.findings += [Finding("signature", subject, detail) for detail in details]


def _differences(shown: list[Slot], overloads: list[list[Slot]]) -> Iterator[str]:
    """`shown` must allow each overload's calls, and say nothing that none of them says."""
    is_alone = len(overloads) == 1
    # Overloads share one signature, in which `*args` and `**kwargs` stand for what they dispute.
    stars = {slot.kind: slot for slot in shown if slot.kind.startswith("VAR_")}
    matches: dict[Slot, list[Slot]] = {slot: [] for slot in shown}
    placed = [slot for slot in shown if slot.kind in _PLACED]
    named = {slot.name: slot for slot in shown if slot.kind in _NAMED}
    for overload in overloads:
        found = []
        for index, slot in enumerate(overload):
            match = named.get(slot.name) or stars.get("VAR_KEYWORD")
            if slot.kind in _PLACED and index < len(placed):
                match = placed[index]
            elif slot.kind != "KEYWORD_ONLY" and (match or slot.kind not in _NAMED):
                match = stars.get("VAR_POSITIONAL") or named.get(slot.name)
            if match is None or not _allows(match, slot, is_alone):
                yield f"the stub has {_words(slot)}, " + (
                    f"but inspect.signature has {_words(match)}"
                    if match
                    else "which inspect.signature lacks"
                )
            if match:
                matches[match].append(slot)
                found.append(match)
        for slot in () if is_alone else shown:
            if slot not in found and slot.default is None and slot.kind not in stars:
                yield f"inspect.signature requires `{slot.name}`, which an overload lacks"
    for slot, others in matches.items():
        if not others and (slot.kind not in stars or is_alone):
            yield f"inspect.signature has {_words(slot)}, which the stub lacks"
        elif others and slot.kind not in stars and not _default_fits(slot, others):
            said = " or ".join(dict.fromkeys(_default(other) for other in others))
            yield f"`{slot.name}` has {said} in the stub, but {_default(slot)} in inspect.signature"


def _allows(shown: Slot, slot: Slot, is_alone: bool) -> bool:
    has_name = slot.kind == "POSITIONAL_ONLY" or shown.name == slot.name
    if is_alone:
        return has_name and shown.kind == slot.kind
    return has_name or shown.kind.startswith("VAR_")


def _default_fits(shown: Slot, slots: list[Slot]) -> bool:
    defaults = {slot.default for slot in slots} - {None}
    if shown.default != ELLIPSIS:
        return defaults == {shown.default} - {None}
    # Python 3.11 cannot read a comma in a default that comes before the `/`.
    is_unreadable = shown.kind == "POSITIONAL_ONLY" and any("," in (d or "") for d in defaults)
    return is_unreadable or defaults == {ELLIPSIS}


def _words(slot: Slot) -> str:
    return f"`{slot.name}` ({slot.kind.lower().replace('_', '-')})"


def _default(slot: Slot) -> str:
    return "no default" if slot.default is None else f"the default {slot.default}"
