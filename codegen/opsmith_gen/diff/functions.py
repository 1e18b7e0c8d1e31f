"""Compares two versions of one function, by giving both the same calls."""

from collections.abc import Iterator, Sequence
from itertools import chain

from .. import typetable
from ..model.rules import ShapeFunction
from ..samples.calls import Call, CallFormatter, has_operator_syntax
from ..samples.values import arrays_in
from ..signatures.api import Signature
from ..signatures.spelling import synopsis
from ..typetable.kinds import ArrayKind
from . import arrays
from .changes import Change, Finding, Phrase, phrase
from .dispatch import Match, Target
from .meaning import SHAPE_CHANGED, SHAPE_UNSURE, differences
from .probes import Prober
from .refusals import findings, outline, reasons


def fingerprint(signature: Signature) -> tuple[object, ...]:
    """All that a caller could see of a signature, and a little more."""
    operator = signature.operator
    results = operator.schema.returns
    return (
        [
            (p.name, p.passing, p.slot, p.required, p.default, p.choices, p.argument.alias)
            for p in signature.bound
        ],
        [(typetable.converter(p.type), p.type.declared) for p in signature.bound],
        [(typetable.result_annotation(r.type, at_run_time=True), r.alias) for r in results],
        signature.result_class,
        signature.in_place,
        operator.groups,
        operator.rules,
        operator.shapes.patterns,
        operator.follows_numpy,
        sorted(operator.kernels),
        operator.deprecated,
    )


def first_call(target: Target, kind: ArrayKind, *, with_array: bool = False) -> Call | None:
    """The plainest call that the target takes: one that runs, if any does."""
    prober = Prober([target], kind)
    kinds = [kind] if with_array else [kind, *target.kinds]
    fallback = None
    for call in chain.from_iterable(map(prober.plain_calls, target.signatures)):
        match = target.resolve(call)
        if match is None or (with_array and not _has_tensor(match)):
            continue
        for variant in arrays.variants([match], kinds):
            if (found := target.resolve(variant)) and not arrays.objection(found):
                return variant
        fallback = call if fallback is None else fallback
    return fallback


def _has_tensor(match: Match) -> bool:
    return any(
        p.type.row.is_array and arrays_in(match.call[k]) for k, p in match.parameters.items()
    )


class Comparison:
    """Every change is found by a call, and shown with the first call that finds it."""

    def __init__(self, old: Target, new: Target) -> None:
        self._old, self._new = old, new
        self._kinds = [kind for kind in old.kinds if kind in new.kinds]
        self._found: dict[object, tuple[Finding, Call, dict[str, None]]] = {}

    def changes(self, subject: str, formatter: CallFormatter) -> list[Change]:
        self._probe()
        phrases = {finding.phrase for finding, _, _ in self._found.values()}
        return [
            Change(
                finding.effect,
                subject,
                _listing(finding.phrase, list(items)),
                formatter.example(self._old.spelling, call),
                finding.remark,
            )
            for finding, call, items in self._found.values()
            if not _is_implied(finding.phrase, phrases)
        ]

    def _calls(self) -> Iterator[Call]:
        prober = Prober([self._old, self._new], (self._kinds or self._old.kinds)[0])
        signatures = [*self._old.signatures, *self._new.signatures]
        calls = chain.from_iterable(map(prober.plain_calls, signatures))
        if max(len(self._old.signatures), len(self._new.signatures)) > 1:
            calls = chain(calls, chain.from_iterable(map(prober.combined_calls, signatures)))
        seen = set()
        for call in calls:
            if (identity := tuple(call.items())) not in seen:
                seen.add(identity)
                yield call

    def _resolve(self, call: Call) -> list[Match]:
        return [match for side in (self._old, self._new) if (match := side.resolve(call))]

    def _probe(self) -> None:
        """Judge each call with arrays that suit it, then one of each sort with all other arrays."""
        sorts: dict[object, list[Match]] = {}
        for call in self._calls():
            matches = self._resolve(call)
            if not matches or (not self._kinds and any(map(_has_tensor, matches))):
                continue  # The loss of every kind of array is one change, to the whole library.
            if (suited := self._suited(call, matches)) is not None:
                self._judge(suited)
            if len(matches) == 2 and not any(m.signature.operator.foreign for m in matches):
                sorts.setdefault(tuple((m.signature, arrays.aspect(m)) for m in matches), matches)
        for matches in sorts.values():
            for variant in self._variants(matches):
                self._judge(variant)

    def _variants(self, matches: list[Match]) -> Iterator[Call]:
        return arrays.variants(matches, self._kinds or self._old.kinds)

    def _suited(self, call: Call, matches: list[Match]) -> Call | None:
        """The call, with dtypes and a device that suit each side that takes its types."""
        if not any(map(arrays.objection, matches)):
            return call
        for variant in self._variants(matches):
            if (found := self._resolve(variant)) and not any(map(arrays.objection, found)):
                return variant
        return None

    def _judge(self, call: Call) -> None:
        for finding in self._findings(call):
            words = finding.phrase.words if finding.is_instance else finding.phrase
            key = (finding.effect in ("stops", "differs") or finding.effect, words, finding.remark)
            _, _, items = self._found.setdefault(key, (finding, call, {}))
            if finding.item:
                items[finding.item] = None

    def _findings(self, call: Call) -> Sequence[Finding]:
        old, new = self._old.resolve(call), self._new.resolve(call)
        old_objection, new_objection = old and arrays.objection(old), new and arrays.objection(new)
        if old and new and not old_objection and not new_objection:
            if new.signature.operator.foreign and not old.signature.operator.foreign:
                return [Finding("stops", phrase("no longer has a kernel"))]
            return [self._with_captor(f, old, new) for f in differences(old, new)]
        if old and not old_objection:
            if new_objection:
                found = findings(new_objection, is_break=True)
                # The old side's C++ function may have refused that shape too.
                rules = old.signature.operator.rules_by_result.values()
                was_hidden = any(isinstance(rule.shape, ShapeFunction) for rule in rules)
                is_unsure = was_hidden and new_objection.about == "shape"
                return [f._replace(effect="unsure") for f in found] if is_unsure else found
            why = reasons(old, self._old, self._new)
            found = [finding for reason in why for finding in findings(reason, is_break=True)]
            return [f._replace(effect="differs") for f in found] if self._inherits(call) else found
        if new and not new_objection:
            if old_objection:
                return findings(old_objection, is_break=False)
            why = reasons(new, self._new, self._old)
            return [finding for reason in why for finding in findings(reason, is_break=False)]
        return []

    def _inherits(self, call: Call) -> bool:
        """Whether Python compares by identity, once no overload takes the call."""
        function = self._old.spelling
        return function.name in ("__eq__", "__ne__") and has_operator_syntax(function, call)

    def _with_captor(self, finding: Finding, old: Match, new: Match) -> Finding:
        """Name the overload that has taken a call from one that is still there."""
        if finding.effect != "differs" or outline(old.signature) == outline(new.signature):
            return finding
        if outline(old.signature) not in map(outline, self._new.signatures):
            return finding
        words, code = finding.phrase
        captor = synopsis(self._new.spelling, new.signature)
        return finding._replace(
            phrase=phrase(f"the overload {{}} takes over: {words}", captor, *code)
        )


def _is_implied(said: Phrase, others: set[Phrase]) -> bool:
    if said.words == SHAPE_UNSURE:
        return any(other.words.endswith(SHAPE_CHANGED) for other in others)
    return said.code == ("out=None",) and said._replace(code=("out=",)) in others


def _listing(start: Phrase, items: list[str]) -> Phrase:
    if not items:
        return start
    return Phrase(f"{start.words} {', '.join(['{}'] * len(items))}", (*start.code, *items))
