"""Tests the promise on a built library: the binding accepts exactly what the stub accepts.

`search` finds arguments that work and `variations` makes calls from them. A `worker` process runs
each call, `verdicts` gets the checkers' opinion of the same text, and `judge` compares the two.
"""

from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from ..model.library import Library
from ..signatures.api import Api
from ..typetable.kinds import KINDS, NUMPY, ArrayKind
from . import checkers, examples, interface, verdicts
from .findings import Result
from .judge import judge, successes
from .process import Worker
from .progress import Stages
from .trials import Trial, Trials
from .values import Values


class Options(NamedTuple):
    """`folder` holds the built package, where that is not importable as it is."""

    folder: Path | None
    seed: int
    timeout: float
    acceptance_only: bool


def verify(api: Api, options: Options, stages: Stages) -> Result:
    library = api.library
    result = Result(library.name, options.seed)
    kinds = _kinds(library, result)
    values = Values(api, kinds)
    prelude = values.prelude()
    with TemporaryDirectory(prefix="opsmith-verify-") as scratch:
        log = Path(scratch) / "worker.log"
        worker = Worker(library.name, options.folder, prelude, options.timeout, log)
        trials = Trials(api, values, worker, options.seed)
        try:
            stages.begin(f"Importing {library.name}")
            package = worker.start()
            interface.check(api, package, worker, result)
            trials.make_objects()
            setters = [f.setter for f in api.functions if f.setter and not f.is_of_tensor]
            for function in stages.track("Running calls", [*api.functions, *setters]):
                trials.run(function)
            result.findings += trials.findings
            if not options.acceptance_only:
                # The calls may have changed the library's settings.
                worker.start()
                for example in stages.track("Running examples", list(examples.examples(api))):
                    examples.run(example, worker, result)
        finally:
            worker.stop()
        done = list(trials.done.values())
        using = checkers.installed()
        result.checkers = [checker.name for checker in using]
        stages.begin(f"Giving {len(done):,} calls to {' and '.join(result.checkers)}")
        questions = [_question(trial, options) for trial in done]
        answers = verdicts.ask(questions, using, prelude, library.name, package, Path(scratch))
    only = options.acceptance_only
    for trial, question in zip(done, questions, strict=True):
        said = {checker: each[question] for checker, each in answers.items()}
        found = result.limits if trial.statement.limit else result.findings
        found += judge(trial, said, library, acceptance_only=only)
        result.results += bool(question.witness) and not all(v.objection for v in said.values())
    result.calls = len(done)
    reached = {f for f, ends in trials.errors.items() if ends & successes(acceptance_only=only)}
    result.unreached = [f"{library.name}.{f.path}" for f in api.functions if f not in reached]
    return result


def _question(trial: Trial, options: Options) -> verdicts.Question:
    return verdicts.question(
        trial.statement, "" if options.acceptance_only else trial.outcome.witness
    )


def _kinds(library: Library, result: Result) -> list[ArrayKind]:
    """The library's kinds of array that are installed, and NumPy's even if it is to be refused."""
    kinds: list[ArrayKind] = []
    for kind in KINDS.values():
        if kind is NUMPY or kind in library.kinds:
            if kind.needs_gpu:
                reason = "which needs a GPU and gives the checkers no types"
            elif not kind.is_own and not find_spec(kind.module.partition(".")[0]):
                reason = "which is not installed"
            else:
                kinds.append(kind)
                continue
            result.skipped.append(f"No call has an array of {kind.name}, {reason}.")
    result.arrays = [kind.name for kind in library.kinds if kind in kinds]
    return kinds
