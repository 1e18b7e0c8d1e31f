"""Asks the checkers about each call: is it accepted, and does its result have the revealed type?

The checkers judge the result too. They are shown an expression with the type that it had at run
time, and say whether that can stand where the revealed type is wanted.
"""

from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from ..diagnostics import Problem
from ..emit.render import render
from ..names import package_folder
from . import checkers
from .calls import Statement
from .checkers import Checker, Remark

# pyright slows down on a longer file.
_QUESTIONS_PER_FILE = 1000
_EXACT = "verify-exact.py"


class Question(NamedTuple):
    """All that a checker sees of a call, which calls with other shapes or dtypes may share."""

    source: str
    parameters: tuple[tuple[str, str], ...]
    target: str
    witness: str


class Verdict(NamedTuple):
    """`objection` is empty if the call is accepted."""

    objection: str
    revealed: str
    result_fits: bool


def question(statement: Statement, witness: str) -> Question:
    parameters = tuple((variable.name, variable.annotation) for variable in statement.variables)
    return Question(statement.source, parameters, statement.target, witness)


class Answers(NamedTuple):
    """Each checker's verdicts, but for the questions that it has not understood.

    `doubts` has what it did not understand.
    """

    verdicts: dict[str, dict[Question, Verdict]]
    doubts: list[Problem]

    def require_certainty(self) -> None:
        for problem in self.doubts:
            raise problem


def python_files(package: Path, library: str) -> dict[str, bytes]:
    paths = (each for each in package.rglob("*") if each.suffix in (".py", ".pyi", ".typed"))
    return {str(package_folder(library) / p.relative_to(package)): p.read_bytes() for p in paths}


def ask(
    questions: Iterable[Question],
    using: Sequence[Checker],
    prelude: str,
    library: str,
    files: Mapping[str, bytes],
    folder: Path,
) -> Answers:
    """`files` are those of the package. `folder` gets them, and the questions."""
    distinct = list(dict.fromkeys(questions))
    annotations = sorted({annotation for q in distinct for _, annotation in q.parameters})
    batches = {
        f"verify-{start}.py": distinct[start : start + _QUESTIONS_PER_FILE]
        for start in range(0, len(distinct), _QUESTIONS_PER_FILE)
    }
    batches[_EXACT] = [Question("_nothing(x)", (("x", each),), "", "") for each in annotations]
    batches[_EXACT].append(Question(f"_nothing({library})", (), "", ""))
    # As a neighbour of these files, the package is found however it was installed.
    for file, content in files.items():
        (folder / file).parent.mkdir(parents=True, exist_ok=True)
        (folder / file).write_bytes(content)
    lines = {}
    for file, batch in batches.items():
        text = render("verify/calls.py.j2", prelude=prelude, questions=batch)
        (folder / file).write_text(text, encoding="utf-8")
        numbered = enumerate(text.split("\n"), 1)
        lines[file] = [number for number, line in numbered if line.startswith("def _call_")]
    answers = Answers({}, [])
    for name, remarks in checkers.check(using, folder, list(batches)).items():
        reader = _Reader(remarks)
        said = {
            each: reader.verdict(file, line)
            for file, batch in batches.items()
            for each, line in zip(batch, lines[file], strict=True)
        }
        for text in reader.other_errors()[:1]:
            hint = "rebuild the library, and see that the stubs of its arrays are installed"
            answers.doubts.append(Problem(f"{name} cannot read the calls' arguments: {text}", hint))
        lost = (each.parameters for each in batches[_EXACT] if not said[each].objection)
        vague = [parameters[0][1] if parameters else library for parameters in lost]
        for what in vague:
            hint = "see that its package has stubs, and that they do not make it `Any`"
            answers.doubts.append(Problem(f"{name} does not know the exact type of `{what}`", hint))
        answers.verdicts[name] = {
            each: verdict
            for each, verdict in said.items()
            if {library, *(annotation for _, annotation in each.parameters)}.isdisjoint(vague)
        }
    return answers


class _Reader:
    """Knows the layout of calls.py.j2: a `def`, the call, `reveal_type`, then the witness."""

    def __init__(self, remarks: list[Remark]) -> None:
        self._errors = {(r.file, r.line): r.text for r in reversed(remarks) if r.is_error}
        self._types = {(r.file, r.line): r.text for r in remarks if not r.is_error}

    def verdict(self, file: str, line: int) -> Verdict:
        objection = self._errors.pop((file, line + 1), "")
        # A checker passes over what follows a call that it believes never returns.
        revealed = self._types.get((file, line + 2), "Never")
        misfit = self._errors.pop((file, line + 3), "")
        return Verdict(objection, revealed, revealed != "Never" and not misfit)

    def other_errors(self) -> list[str]:
        return list(reversed(self._errors.values()))
