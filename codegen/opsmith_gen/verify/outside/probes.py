"""The calls of one overload: those that its annotations allow, and some that they nearly allow.

A TypeError may also mean a wrong shape, a negative size or an overflow. So it counts only where the
binding takes one type for a parameter, and refuses every value of another.
"""

import re
from collections.abc import Callable, Container, Iterator
from dataclasses import dataclass
from itertools import islice
from random import Random

from ...existing.model import CLASS, Definition, Hint, Overload, Parameter
from ..calls import Statement
from ..process import UNMADE, Outcome
from ..values import Value
from .calls import SELF, Arguments, statement
from .evidence import Trial
from .values import Sort, Values

_GUESSES = 30
_OUT_OF_RANGE = "No annotation can say which integers C++ can hold."
_UNCONVERTED = "Unable to convert function return value"
# No value of these has a shape or a length that a binding could object to.
_PLAIN = re.compile(r"int|float|complex|bool|None|Literal|class|Supports\w+")


def _is_refused(outcome: Outcome) -> bool:
    return outcome.error in ("TypeError", UNMADE)


@dataclass
class Probe:
    """`slots` has each parameter for which values can be made. `run` is told if a call is right.

    `error` is the exception of the best call, once `trials` has been read.
    """

    definition: Definition
    overload: Overload
    slots: list[tuple[Parameter, list[Sort]]]
    values: Values
    run: Callable[[Statement, bool], Outcome]
    is_first: Callable[[object], bool]
    error: str = ""

    def trials(self, random: Random, *, is_thorough: bool) -> Iterator[Trial]:
        required = [slot for slot in self.slots if slot[0].default is None]
        tried = [
            self._search(each, random)
            for each in (self.slots, required)[: 1 + (required != self.slots)]
        ]
        base, best = min(
            tried, key=lambda pair: (_is_refused(pair[1].outcome), bool(pair[1].outcome.error))
        )
        self.error = best.outcome.error
        yield from (trial for _, trial in tried if not trial.outcome.error)
        if _is_refused(best.outcome):
            yield from self._never_taken(tried[-1][1], required)
        elif is_thorough and self.definition.name not in ("__eq__", "__ne__"):
            yield from self._arrangements(base, has_run=not self.error)
            for index, (parameter, sorts) in enumerate(self.slots):
                if parameter.name != SELF and self._can_give(parameter, base):
                    yield from self._substitutions(base, parameter, sorts, f"x{index}")

    def _can_give(self, parameter: Parameter, base: Arguments) -> bool:
        return parameter.name in base or parameter.kind != "POSITIONAL_ONLY"

    def _trial(
        self,
        arguments: Arguments,
        cause: str = "",
        suggestion: str = "",
        *,
        named: Container[str] = (),
        is_right: bool = True,
    ) -> Trial:
        call = statement(self.definition, self.overload, arguments, named)
        outcome = self.run(call, is_right)
        path, result = self.definition.path, self.overload.result.text
        return Trial(path, call, outcome, is_right, cause, suggestion, result)

    def _search(
        self, slots: list[tuple[Parameter, list[Sort]]], random: Random
    ) -> tuple[Arguments, Trial]:
        """The first call that succeeds, or else one whose types were taken, or else the first."""
        tried: dict[tuple[Value, ...], tuple[Arguments, Trial]] = {}
        for guess in islice(_guesses([sorts for _, sorts in slots], random), _GUESSES):
            if guess not in tried:
                arguments = {p.name: value for (p, _), value in zip(slots, guess, strict=True)}
                tried[guess] = arguments, self._trial(arguments)
                if not tried[guess][1].outcome.error:
                    return tried[guess]
        return min(tried.values(), key=lambda pair: _is_refused(pair[1].outcome))

    def _never_taken(
        self, trial: Trial, slots: list[tuple[Parameter, list[Sort]]]
    ) -> Iterator[Trial]:
        members = [member for parameter, _ in slots for member in parameter.hint.members]
        is_complete = not any(each.kind.startswith("VAR_") for each in self.overload.parameters)
        if trial.outcome.message.startswith(_UNCONVERTED):
            help_ = "bind the class of the result, or include the header of its converter"
            yield trial._replace(cause=f"returns {trial.result}", suggestion=help_)
        elif (
            trial.outcome.error != UNMADE
            and is_complete
            and all(_PLAIN.fullmatch(m.name) for m in members)
        ):
            help_ = "no values of these types were taken: compare the stub with the docstring"
            yield trial._replace(cause=trial.subject, suggestion=help_)

    def _arrangements(self, base: Arguments, *, has_run: bool) -> Iterator[Trial]:
        given = [p for p, _ in self.slots if p.name in base and p.name != SELF]
        if self.definition.role == "property" or not given:
            return
        if named := [p.name for p in given if p.kind == "POSITIONAL_OR_KEYWORD"]:
            help_ = "correct the names, or put `/` after the parameters that take no keyword"
            yield from _refusal(self._trial(base, "keywords", help_, named=named))
        if has_run and given[-1].kind == "POSITIONAL_ONLY":
            help_ = "remove the `/`"
            yield from _success(
                self._trial(base, "/", help_, named=[given[-1].name], is_right=False)
            )
        required = [p for p in given if p.default is None]
        shortest = {
            name: base[name] for name in base if name == SELF or name in [p.name for p in required]
        }
        if len(required) < len(given):
            help_ = "remove a default that the binding lacks, or correct one that it cannot convert"
            yield from _refusal(self._trial(shortest, "defaults", help_))
        if has_run and required:
            del shortest[required[-1].name]
            help_ = f"give `{required[-1].name}` its default"
            yield from _success(self._trial(shortest, "no default", help_, is_right=False))

    def _substitutions(
        self, base: Arguments, parameter: Parameter, sorts: list[Sort], name: str
    ) -> Iterator[Trial]:
        hint, usual = parameter.hint, base.get(parameter.name)
        # A value of another type is likeliest to work if it is as like the usual one as can be.
        place = next((s.values.index(usual) for s in sorts if usual in s.values), 0)
        sorts = [each for each in sorts if each.label != "a sample"]
        words = _general(hint)

        def trials(sort: Sort, cause: str, help_: str, is_right: bool) -> Iterator[Trial]:
            ordered = [*sort.values[place : place + 1], *sort.values]
            for value in dict.fromkeys(ordered if is_right else ordered[:2]):
                yield self._trial({**base, parameter.name: value}, cause, help_, is_right=is_right)

        for sort in (each for each in sorts if usual not in each.values):
            help_ = f"annotate `{parameter.name}` as `{sort.remedy}`" if sort.remedy else ""
            refusals = []
            for trial in trials(sort, f"{words} refuses {sort.label}", help_, True):
                if trial.outcome.error != "TypeError":
                    yield from _success(trial._replace(cause=""))
                    break
                refusals.append(trial)
            else:
                if usual or sort is not sorts[0] or _PLAIN.fullmatch(hint.members[0].name):
                    yield _limited(refusals[0], sort.limit)
        for sort in self.values.near(hint, name) if not self.error else ():
            better = sort.remedy if len(hint.members) == 1 else ""
            help_ = f"annotate `{parameter.name}` as `{better or f'{hint.text} | {sort.label}'}`"
            found = trials(sort, f"{words} takes {sort.label.partition('[')[0]}", help_, False)
            yield from islice((trial for trial in found if not trial.outcome.error), 1)
        if usual and usual.source.isdigit():
            for source in ("-1", str(1 << 64))[: 1 + self.is_first(hint)]:
                trial = self._trial({**base, parameter.name: Value(source)}, "range")
                yield from (_limited(each, _OUT_OF_RANGE) for each in _refusal(trial))


def _guesses(slots: list[list[Sort]], random: Random) -> Iterator[tuple[Value, ...]]:
    for index in range(4):
        yield tuple(sorts[0].values[index % len(sorts[0].values)] for sorts in slots)
    while True:
        chosen = [sorts[0] if random.random() < 0.8 else random.choice(sorts) for sorts in slots]
        yield tuple(random.choice(each.values[: random.choice([4, 99])]) for each in chosen)


def _general(hint: Hint) -> str:
    """The annotation without what differs between findings of one cause."""
    names = ("a class" if each.name == CLASS else each.name for each in hint.members)
    return " | ".join(names)


def _limited(trial: Trial, limit: str) -> Trial:
    return trial._replace(statement=trial.statement._replace(limit=limit))


def _refusal(trial: Trial) -> list[Trial]:
    return [trial] if trial.outcome.error == "TypeError" else []


def _success(trial: Trial) -> list[Trial]:
    return [] if trial.outcome.error else [trial]
