"""`verify` for a module that Opsmith did not generate: its stubs stand in for declarations.

`values` makes arguments from annotations, `probes` calls one overload with them, and `trials` all.
 The worker, the checkers,
the judge and the report are those of any run.
"""

import re
from collections.abc import Iterator
from fnmatch import fnmatchcase
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from ...emit.render import render
from ...existing import files, reading
from ...existing.model import Interface
from ...text import listed
from .. import checkers, verdicts
from ..findings import Finding, Options, Result
from ..judge import fault_of
from ..process import Worker
from ..progress import Stages
from ..trials import finding
from . import static
from .evidence import Trial
from .samples import Samples
from .trials import Trials

MEMORY = 1 << 30


class Target(NamedTuple):
    """`include` and `exclude` are patterns of dotted names, and `memory` is in bytes."""

    module: str
    stubs: Path | None = None
    samples: Path | None = None
    include: tuple[str, ...] = ()
    exclude: tuple[str, ...] = ()
    memory: int = MEMORY

    def excludes(self, path: str) -> bool:
        return any(_matches(path, pattern) for pattern in self.exclude)

    def has(self, path: str) -> bool:
        is_included = any(_matches(path, pattern) for pattern in self.include or ["*"])
        return is_included and not self.excludes(path)


def _matches(path: str, pattern: str) -> bool:
    """The pattern of a class or a module also stands for what it holds."""
    return fnmatchcase(path, pattern) or fnmatchcase(path, f"{pattern}.*")


def locate(name: str, options: Options, scratch: Path) -> Path:
    worker = Worker(name, options, "", scratch, MEMORY)
    try:
        return worker.start()
    finally:
        worker.stop()


def verify(target: Target, options: Options, stages: Stages) -> Result:
    name = target.module
    result = Result(name, options.seed)
    using = checkers.installed(options.checkers)
    result.checkers = [checker.name for checker in using]
    with TemporaryDirectory(prefix="opsmith-verify-") as scratch:
        stages.begin(f"Importing {name}")
        found = files.find(name, locate(name, options, Path(scratch)), target.stubs)
        if found.hidden:
            result.findings.append(Finding("stub", name, found.hidden))
        interface = reading.read(name, found.files)
        samples = Samples(target.samples, interface)
        worker = Worker(name, options, _prelude(interface, [name]), Path(scratch), target.memory)
        try:
            worker.start()
            modules = [module for module in interface.modules if not target.excludes(module)]
            survey = worker.prepare("survey", modules=modules, classes=list(interface.classes))
            faults = static.findings(interface, survey)
            result.findings += [
                each for each in faults if each.fault == "stub" or target.has(each.subject)
            ]
            present = static.present(interface, survey)
            allowed = [each for each in present if not target.excludes(each.path)]
            trials = Trials(interface, worker, samples, options.seed)
            wanted = [each for each in allowed if target.has(each.path)]
            trials.run(allowed, wanted, stages)
            result.findings += trials.findings
            prelude = _prelude(interface, [m for m in modules if "error" not in survey[m]])
            questions = [_question(trial) for trial in trials.done]
            stages.begin(f"Giving {len(questions):,} calls to {listed(result.checkers, 'and')}")
            texts = {file: text.encode() for file, text in interface.files.items()}
            answers = verdicts.Answers({}, [])
            # One at a time, since each needs as much memory as the rest of the run.
            for checker in using if questions else ():
                said = verdicts.ask(questions, [checker], prelude, name, texts, Path(scratch, "c"))
                answers.verdicts.update(said.verdicts)
            suspects = list(_judged(trials.done, answers))
            for trial, fault in stages.track("Running each fault alone", suspects):
                if trials.reproduces(trial):
                    (result.limits if trial.statement.limit else result.findings).append(fault)
        finally:
            worker.stop()
    result.calls, result.functions = trials.calls, len(wanted)
    result.results = sum(bool(question.witness) for question in questions)
    result.signatures = sum(len(each.overloads) for each in wanted)
    result.reasons = {each.path: why for each in wanted if (why := trials.obstacle(each))}
    result.unreached = list(result.reasons)
    return result


def _prelude(interface: Interface, modules: list[str]) -> str:
    hints = (part for each in interface.definitions for hint in each.hints for part in hint.parts())
    sparse = ["scipy.sparse"] * any(hint.name.startswith("scipy.sparse.") for hint in hints)
    return render(
        "verify/prelude.py.j2",
        name=interface.name,
        modules=["pathlib", *sparse, *modules],
        classes=[],
        setups=[],
        has_own_tensor=False,
    )


def _question(trial: Trial) -> verdicts.Question:
    # Nothing follows from a result whose class has no name.
    is_known = trial.is_right and not re.search(r"\bobject\b", trial.outcome.type)
    return verdicts.question(trial.statement, trial.outcome.witness if is_known else "")


def _judged(trials: list[Trial], answers: verdicts.Answers) -> Iterator[tuple[Trial, Finding]]:
    """A fault counts only if all the checkers that understand the call agree on it."""
    for trial in trials:
        question = _question(trial)
        said = {name: each[question] for name, each in answers.verdicts.items() if question in each}
        faults = [
            fault_of(trial.outcome, verdict, lambda _: False, acceptance_only=False)
            for verdict in said.values()
        ]
        if faults and faults[0] and all(each and each[0] == faults[0][0] for each in faults):
            fault, detail = faults[0]
            detail = f"{detail}\n{trial.statement.limit}".rstrip()
            found = finding(fault, trial.subject, detail, trial.statement, tuple(said))
            yield trial, trial.explained(found)
