"""Says why one side refuses a call that the other takes.

Each reason reads two ways: as a break if the new side refuses, and as an addition if the old does.
"""

from collections.abc import Iterator

from ..samples.calls import RECEIVER, Key
from ..samples.values import class_of
from ..signatures.api import Parameter, Signature
from ..signatures.spelling import synopsis
from ..typetable.samples import NONE, Plain, Sample, literal
from .changes import Finding, Reason, phrase
from .dispatch import Match, Target, parameter_at

MOVED = "{} has another position"
KEYWORD_ONLY = "{} is now keyword-only"

# No addition where it would only repeat a break from the other end.
_WORDS = {
    "function": ("removed", "new"),
    "overload": ("the overload {} is removed", "new overload {}"),
    "parameter": ("the parameter {} is removed", "new parameter {}"),
    "needed": ("the parameter {} is removed", ""),
    "out": ("no longer takes {}", "now takes {}"),
    "renamed": ("the parameter {} is renamed to {}", ""),
    "moved": (MOVED, ""),
    "keyword": (KEYWORD_ONLY, "{} may now be given by position"),
    "position": ("{} is now positional-only", "{} may now be given by keyword"),
    "required": ("{} is now required", "{} is now optional"),
    "unknown": ("new required parameter {}", ""),
    "type": ("{} no longer takes", "{} now takes"),
    "combination": ("no longer takes these arguments together", "takes these arguments together"),
    "device": ("no longer runs on", "now runs on"),
    "dtype": ("{} can no longer have the dtype", "{} can now have the dtype"),
    "shape": ("{} takes fewer shapes", "{} takes more shapes"),
    "mixture": ("{} and {} must now have the same dtype", "{} and {} may now differ in dtype"),
    "result": ("no longer computes in", "now computes in"),
    "target": ("the dtype of the result no longer fits {}", ""),
}


def findings(reason: Reason, *, is_break: bool) -> list[Finding]:
    words = _WORDS[reason.about][0 if is_break else 1]
    if reason.about == "result" and not reason.item:
        words = _WORDS["combination"][0 if is_break else 1]
    finding = Finding("stops" if is_break else "added", phrase(words, *reason.names), reason.item)
    return [finding] if words else []


def reasons(match: Match, taker: Target, refuser: Target) -> list[Reason]:
    """Why no overload of `refuser` takes a call that reaches `match` in `taker`."""
    if not refuser.signatures:
        return [Reason("function")]
    other = counterpart(match.signature, taker, refuser)
    if other is None:
        return [Reason("overload", (synopsis(taker.spelling, match.signature),))]
    return [*_reasons(match, other, refuser)] or [Reason("combination")]


def counterpart(signature: Signature, home: Target, away: Target) -> Signature | None:
    """The overload on the other side that is an edited form of this one, if any is."""
    edited = _edited(away, home)
    best = _closest(signature, edited)
    if best is None or _names(best) == _names(signature):
        return best
    return best if _closest(best, _edited(home, away)) is signature else None


def _edited(target: Target, other: Target) -> list[Signature]:
    unchanged = set(map(outline, other.signatures))
    return [signature for signature in target.signatures if outline(signature) not in unchanged]


def outline(signature: Signature) -> tuple[object, ...]:
    """What decides which calls a signature takes."""
    return tuple((p.name, p.passing, p.required, p.expected) for p in signature.parameters)


def _names(signature: Signature) -> list[str]:
    return [parameter.name for parameter in signature.parameters]


def _closest(signature: Signature, others: list[Signature]) -> Signature | None:
    def traits(each: Signature) -> set[object]:
        names = {*_names(each), (each.operator.schema.overload,)}
        return {*names, *outline(each), *enumerate(p.expected for p in each.parameters)}

    alike = [other for other in others if other.has_varargs == signature.has_varargs]
    return min(alike, key=lambda other: len(traits(other) ^ traits(signature)), default=None)


def successor(parameter: Parameter, home: Signature, away: Signature) -> Parameter | None:
    """The parameter of the same name or, failing that, one with a new name in the same place."""
    if parameter not in home.parameters:
        return None
    if namesake := next((p for p in away.parameters if p.name == parameter.name), None):
        return namesake
    index = home.parameters.index(parameter)
    if index >= len(away.parameters) or (heir := away.parameters[index]).name in _names(home):
        return None
    if "keyword" in (parameter.passing, heir.passing):
        # Their order means nothing, so it takes more to call this a new name.
        alike = (heir.passing, heir.expected) == (parameter.passing, parameter.expected)
        return heir if alike and not home.is_out(parameter) and not away.is_out(heir) else None
    return heir


def _reasons(match: Match, other: Signature, refuser: Target) -> Iterator[Reason]:
    given = set()
    for key, parameter in match.parameters.items():
        if key == RECEIVER:
            continue
        heir = successor(parameter, match.signature, other)
        if heir is None:
            if match.signature.is_out(parameter):
                yield Reason("out", ("out=None" if match.call[key] == NONE else "out=",))
            else:
                yield Reason("needed" if parameter.required else "parameter", (parameter.name,))
            continue
        given.add(heir.name)
        if parameter_at(other, key) is not heir:
            yield _misplaced(key, parameter, heir)
        elif not refuser.takes(heir, value := match.call[key]):
            yield Reason("type", (parameter.name,), _label(value, parameter, heir))
    for parameter in other.parameters:
        if parameter.required and parameter.name not in given:
            is_known = successor(parameter, other, match.signature) is not None
            yield Reason("required" if is_known else "unknown", (parameter.name,))


def _misplaced(key: Key, parameter: Parameter, heir: Parameter) -> Reason:
    if isinstance(key, int):
        return Reason("keyword" if heir.passing == "keyword" else "moved", (parameter.name,))
    if not heir.takes_keyword:
        return Reason("position", (parameter.name,))
    return Reason("renamed", (parameter.name, heir.name))


def _label(value: Sample, parameter: Parameter, heir: Parameter) -> str:
    """The value's class, or the value itself where `choices` single it out."""
    is_choice = value in [literal(choice) for choice in parameter.choices]
    is_fixed_bool = value in (literal(True), literal(False)) and {True, False} & {*heir.choices}
    if isinstance(value, Plain) and (is_choice or is_fixed_bool):
        return value.source
    return class_of(value)
