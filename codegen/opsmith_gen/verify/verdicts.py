"""Asks the checkers about each call: is it accepted, and does its result have the revealed type?

The checkers judge the result too. They are shown an expression with the type that it had at run
time, and say whether that can stand where the revealed type is wanted.
"""

import shutil
from collections.abc import Iterable, Sequence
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


def ask(
    questions: Iterable[Question],
    using: Sequence[Checker],
    prelude: str,
    library: str,
    package: Path,
    folder: Path,
) -> dict[str, dict[Question, Verdict]]:
    """Each checker's verdicts. `folder` gets the files that the checkers read."""
    distinct = list(dict.fromkeys(questions))
    annotations = sorted({annotation for q in distinct for _, annotation in q.parameters})
    batches = {
        f"verify-{start}.py": distinct[start : start + _QUESTIONS_PER_FILE]
        for start in range(0, len(distinct), _QUESTIONS_PER_FILE)
    }
    batches[_EXACT] = [Question("_nothing(x)", (("x", each),), "", "") for each in annotations]
    batches[_EXACT].append(Question(f"_nothing({library})", (), "", ""))
    # As a neighbour of these files, the package is found however it was installed.
    shutil.copytree(
        package,
        folder / package_folder(library),
        ignore=_all_but_python,
        copy_function=shutil.copyfile,
    )
    lines = {}
    for file, batch in batches.items():
        text = render("verify/calls.py.j2", prelude=prelude, questions=batch)
        (folder / file).write_text(text, encoding="utf-8")
        numbered = enumerate(text.split("\n"), 1)
        lines[file] = [number for number, line in numbered if line.startswith("def _call_")]
    verdicts: dict[str, dict[Question, Verdict]] = {}
    for name, remarks in checkers.check(using, folder, list(batches)).items():
        reader = _Reader(name, remarks)
        verdicts[name] = {
            each: reader.verdict(file, line)
            for file, batch in batches.items()
            for each, line in zip(batch, lines[file], strict=True)
        }
        reader.require_no_other_error()
        for each in batches[_EXACT]:
            if not verdicts[name][each].objection:
                what = each.parameters[0][1] if each.parameters else library
                hint = "see that its package has stubs, and that they do not make it `Any`"
                raise Problem(f"{name} does not know the exact type of `{what}`", hint)
    return verdicts


class _Reader:
    """Knows the layout of calls.py.j2: a `def`, the call, `reveal_type`, then the witness."""

    def __init__(self, checker: str, remarks: list[Remark]) -> None:
        self._checker = checker
        self._errors = {(r.file, r.line): r.text for r in reversed(remarks) if r.is_error}
        self._types = {(r.file, r.line): r.text for r in remarks if not r.is_error}

    def verdict(self, file: str, line: int) -> Verdict:
        objection = self._errors.pop((file, line + 1), "")
        # A checker passes over what follows a call that it believes never returns.
        revealed = self._types.get((file, line + 2))
        misfit = self._errors.pop((file, line + 3), "")
        return Verdict(objection, revealed or "Never", revealed is not None and not misfit)

    def require_no_other_error(self) -> None:
        for text in reversed(self._errors.values()):
            hint = "rebuild the library, and see that the stubs of its arrays are installed"
            raise Problem(f"{self._checker} cannot read the calls' arguments: {text}", hint)


def _all_but_python(folder: str, names: list[str]) -> list[str]:
    files = (name for name in names if not Path(folder, name).is_dir())
    return [name for name in files if not name.endswith((".py", ".pyi", ".typed"))]
