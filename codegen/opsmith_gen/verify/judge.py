"""Holds what a call did against what each checker said of it."""

import re
from collections.abc import Callable, Iterator, Mapping
from functools import partial

from ..model.library import Library
from ..signatures.api import Function
from ..signatures.typed import overloads
from .findings import Fault, Finding
from .process import Outcome
from .trials import Trial, finding
from .verdicts import Verdict

_ANY = re.compile(r"\b(Any|Unknown)\b")
# NumPy's own stubs put `Any` for an array's shape, and for the precision of an abstract scalar.
_NUMPY_ANY = re.compile(
    r"ndarray\[(builtins\.)?tuple\[Any, \.\.\.\]|(generic|number|integer|floating)\[Any(, Any)?\]"
)
_ANY_DTYPE = re.compile(r"(dtype|NDArray)\[(Any|Unknown)\]")


def successes(*, acceptance_only: bool) -> set[str]:
    """The values of an outcome's `error` which show that the binding took the call."""
    return {"", "NotImplementedError"} if acceptance_only else {""}


def judge(
    trial: Trial, verdicts: Mapping[str, Verdict], library: Library, *, acceptance_only: bool
) -> Iterator[Finding]:
    """One finding for each fault, with all the checkers that show it."""
    found: dict[Fault, dict[str, str]] = {}
    is_vague = partial(_is_vague, function=trial.function, library=library)
    for checker, verdict in verdicts.items():
        if fault := fault_of(trial.outcome, verdict, is_vague, acceptance_only=acceptance_only):
            found.setdefault(fault[0], {})[checker] = fault[1]
    for kind, details in found.items():
        subject, detail = f"{library.name}.{trial.function.path}", next(iter(details.values()))
        detail = f"{detail}\n{trial.statement.limit}".rstrip()
        yield finding(kind, subject, detail, trial.statement, tuple(details))


def fault_of(
    outcome: Outcome, verdict: Verdict, is_vague: Callable[[str], bool], *, acceptance_only: bool
) -> tuple[Fault, str] | None:
    """`is_vague` says whether a revealed type tells less than it could."""
    if verdict.objection:
        runs = outcome.error in successes(acceptance_only=acceptance_only)
        return ("rejected-but-runs", verdict.objection) if runs else None
    if outcome.error == "TypeError":
        return "accepted-but-type-error", f"TypeError: {outcome.message}"
    if outcome.error or acceptance_only:
        return None
    # An empty list says nothing of its items, and the empty result has none to say it of.
    if (outcome.type != "()" and is_vague(verdict.revealed)) or not verdict.result_fits:
        return "wrong-result-type", f"revealed as {verdict.revealed}, but gave {outcome.type}"
    return None


def _is_vague(revealed: str, function: Function, library: Library) -> bool:
    """Whether it has `Any` for a result, or for a dtype, that the declarations always decide."""
    revealed = _NUMPY_ANY.sub("", revealed)
    if not _ANY.search(revealed):
        return False
    declared = " ".join(each.result for each in overloads(function, library))
    if _ANY_DTYPE.search(declared):
        revealed, declared = _ANY_DTYPE.sub("", revealed), _ANY_DTYPE.sub("", declared)
    return bool(_ANY.search(revealed)) and not _ANY.search(declared)
