"""Calls an outside module's functions, in an order in which their arguments can be made."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from random import Random

from ...existing.model import CLASS, Definition, Hint, Interface, Overload, Parameter
from ..calls import Statement
from ..findings import Finding
from ..process import UNMADE, Outcome, Worker, WorkerLostError
from ..progress import Stages
from ..trials import finding
from ..values import Value, Variable
from .calls import SELF, expression
from .evidence import Trial
from .probes import Probe
from .samples import Samples
from .values import Sort, Values

_LONGEST_RECIPE = 600
# Python calls these itself, on objects in a state that a stub cannot describe.
_NOT_CALLED = re.compile(
    r"__(new|del|exit|[gs]etstate|reduce\w*|\w*buffer|\w*attr\w*|class_\w+|init_\w+)__"
)


class Trials:
    """`done` holds the calls to ask the checkers about, and `findings` those that did not end."""

    def __init__(self, interface: Interface, worker: Worker, samples: Samples, seed: int) -> None:
        self._worker, self._samples, self._seed = worker, samples, seed
        self._values = Values(interface)
        self._obstacles: dict[Definition, str] = {}
        self._seen: set[object] = set()
        self._current = Statement("", ())
        self._is_wanted = True
        self.calls = 0
        self.done: list[Trial] = []
        self.findings: list[Finding] = []

    def run(self, allowed: list[Definition], wanted: list[Definition], stages: Stages) -> None:
        """Each waits until its arguments can be made. Other constructors only make objects."""
        for class_ in self._samples.keys() & self._values.made.keys():
            for recipe in self._samples[class_]:
                self._values.add(class_, recipe)
        chosen = set(wanted)
        pending = [each for each in allowed if each in chosen or each.role == "constructor"]
        pending.sort(key=lambda each: each.role != "constructor")
        jobs = [
            (d, overload)
            for d in pending
            if not _NOT_CALLED.fullmatch(d.name)
            for overload in _overloads(d)
        ]
        for definition, overload in stages.track("Running calls", self._in_turn(jobs), len(jobs)):
            self._is_wanted = definition in chosen
            self._worker.renew()
            try:
                self._try(definition, overload)
            except WorkerLostError:
                self._report_loss(definition)

    def obstacle(self, definition: Definition) -> str:
        """Why no call has succeeded. Empty if one has."""
        return self._obstacles.get(definition, "only Python itself calls it")

    def reproduces(self, trial: Trial) -> bool:
        """Whether the call ends the same way as the first one of a process."""
        self._worker.renew()
        with suppress(WorkerLostError):
            outcome = self._worker.run(trial.statement)
            return (outcome.error, outcome.type) == (trial.outcome.error, trial.outcome.type)
        return False

    def _in_turn(
        self, jobs: list[tuple[Definition, Overload]]
    ) -> Iterator[tuple[Definition, Overload]]:
        while jobs:
            waiting = []
            for definition, overload in jobs:
                slots = self._slots(definition, overload)
                if lacking := [p for p, sorts in slots if not sorts and p.default is None]:
                    waiting.append((definition, overload))
                    self._note(definition, f"no value of `{lacking[0].hint.text}` could be made")
                else:
                    yield definition, overload
            jobs = waiting if len(waiting) < len(jobs) else []

    def _note(self, definition: Definition, obstacle: str) -> None:
        if self._obstacles.get(definition) != "":
            self._obstacles[definition] = obstacle

    def _slots(
        self, definition: Definition, overload: Overload
    ) -> list[tuple[Parameter, list[Sort]]]:
        parameters = [each for each in overload.parameters if not each.kind.startswith("VAR_")]
        if definition.role in ("method", "property"):
            owner = Hint(CLASS, values=(definition.owner,), text=definition.owner)
            if definition.name in ("__eq__", "__ne__"):
                parameters = [each._replace(hint=owner) for each in parameters]
            parameters.insert(0, Parameter(SELF, "POSITIONAL_ONLY", owner, None))
        slots = []
        for index, parameter in enumerate(parameters):
            sorts = self._values.right(parameter.hint, f"x{index}")
            keys = (f"{definition.path}.{parameter.name}", parameter.name)
            given = [each for key in keys for each in self._samples.get(key, ())]
            if values := [self._sample(each, f"x{index}") for each in given]:
                sorts.insert(0, Sort("a sample", values))
            slots.append((parameter, sorts))
        return slots

    def _sample(self, source: str, name: str) -> Value:
        """In a variable, if it is an array or an object, whose type a checker may not infer."""
        with suppress(WorkerLostError):
            type_ = self._worker.run(Statement(source, ())).type
            if type_.startswith("NDArray") or type_ in self._values.made:
                return Value(name, objects=(Variable(name, type_, source),))
        return Value(source)

    def _try(self, definition: Definition, overload: Overload) -> None:
        def run(call: Statement, is_right: bool) -> Outcome:
            self._current = call
            self.calls += 1
            outcome = self._worker.run(call)
            if not outcome.error:
                self._obstacles[definition] = ""
                if is_right:
                    self._learn(call, outcome)
            return outcome

        slots = [(p, sorts) for p, sorts in self._slots(definition, overload) if sorts]
        probe = Probe(definition, overload, slots, self._values, run, self._is_first)
        random = Random(f"{self._seed} {definition.path}")
        for trial in probe.trials(random, is_thorough=self._is_wanted):
            # The checkers see each cause once for a subject, and each type of result.
            result = trial.is_right and (trial.outcome.type, trial.result)
            if self._is_wanted and self._is_first((definition, trial.cause, result)):
                self.done.append(trial)
        if probe.error:
            is_unmade = probe.error == UNMADE
            self._note(
                definition, "its arguments failed" if is_unmade else f"it raised {probe.error}"
            )

    def _learn(self, call: Statement, outcome: Outcome) -> None:
        """Keep the way to an object that a call has returned, alone or first in a container."""
        recipe, type_ = expression(call), outcome.type
        if call.target or len(recipe) > _LONGEST_RECIPE:
            return
        if inner := re.match(r"(?:iter\()?[\[(]([\w.]+)", type_):
            recipe, type_ = f"next(iter({recipe}))", inner[1]
        if type_ in self._values.made and self._is_first(
            (type_, call.source.partition("(")[0], call.source.count(","))
        ):
            self._values.add(type_, recipe)

    def _is_first(self, key: object) -> bool:
        is_new = key not in self._seen
        self._seen.add(key)
        return is_new

    def _report_loss(self, definition: Definition) -> None:
        self._note(definition, "it crashed or hung")
        self._worker.renew()
        try:
            self._worker.run(self._current)
        except WorkerLostError as lost:
            call = self._current
            if not self._is_wanted or definition.path in {each.subject for each in self.findings}:
                return
            # The worker reads an iterator, which the call itself does not.
            calls = [call, *[call._replace(source=f"list({call.source})")] * (not call.target)]
            alone = (
                next(filter(self._worker.kills_a_script, calls), None)
                if lost.fault == "crash"
                else call
            )
            if alone:
                found = finding(lost.fault, definition.path, lost.detail, alone)
                cause = f"{definition.name}: {lost.detail.partition(',')[0]}"
                self.findings.append(replace(found, cause=cause))


def _overloads(definition: Definition) -> list[Overload]:
    if definition.setter is None:
        return definition.overloads
    value = Parameter("value", "POSITIONAL_ONLY", definition.setter, None)
    return [*definition.overloads, Overload((value,), Hint("None"))]
