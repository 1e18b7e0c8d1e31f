"""Tests the promise on a built library: the binding accepts exactly what the stub accepts.

`search` finds arguments that work and `variations` makes calls from them. A `worker` process runs
each call, `verdicts` gets the checkers' opinion of the same text, and `judge` compares the two.
`pages` and `gradients` test what the pages say. `outside` makes the calls for a module that has
only stubs.
"""

from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory

from ..model.library import Library
from ..signatures.api import Api
from ..text import listed
from ..typetable.kinds import KINDS, NUMPY, ArrayKind
from . import checkers, examples, interface, verdicts
from .findings import Options, Result
from .gradients import autograd_of
from .judge import judge, successes
from .process import Worker
from .progress import Stages
from .trials import Trial, Trials
from .values import Values


def verify(api: Api, options: Options, stages: Stages) -> Result:
    library = api.library
    result = Result(library.name, options.seed)
    using = checkers.installed(options.checkers)
    result.checkers = [checker.name for checker in using]
    kinds = _kinds(library, result)
    values = Values(api, kinds)
    prelude = values.prelude()
    with TemporaryDirectory(prefix="opsmith-verify-") as scratch:
        worker = Worker(library.name, options, prelude, Path(scratch))
        trials = Trials(api, values, worker, options)
        try:
            stages.begin(f"Importing {library.name}")
            package = worker.start().parent
            interface.check(api, package, worker, result)
            trials.make_objects()
            setters = [f.setter for f in api.functions if f.setter and not f.is_of_tensor]
            for function in stages.track("Running calls", [*api.functions, *setters]):
                trials.run(function)
            result.findings += trials.findings
            result.gradients = trials.gradients
            packages = filter(None, (autograd_of(kind, library) for kind in kinds))
            is_checked = options.acceptance_only or any(map(trials.has_gpu, packages))
            if api.has_cuda_kernels and not is_checked:
                result.skipped.append("No call has an array on a GPU, since none was found.")
            if not options.acceptance_only:
                # The calls may have changed the library's settings.
                worker.start()
                for example in stages.track("Running examples", list(examples.examples(api))):
                    examples.run(example, worker, result)
        finally:
            worker.stop()
        done = list(trials.done.values())
        stages.begin(f"Giving {len(done):,} calls to {listed(result.checkers, 'and')}")
        questions = [_question(trial, options) for trial in done]
        files = verdicts.python_files(package, library.name)
        answers = verdicts.ask(questions, using, prelude, library.name, files, Path(scratch))
        answers.require_certainty()
    only = options.acceptance_only
    for trial, question in zip(done, questions, strict=True):
        said = {checker: each[question] for checker, each in answers.verdicts.items()}
        found = result.limits if trial.statement.limit else result.findings
        found += judge(trial, said, library, acceptance_only=only)
        result.results += bool(question.witness) and not all(v.objection for v in said.values())
    result.calls, result.functions = len(done), len(api.functions)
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
