"""Holds what a call did against what each checker said of it."""

import re
from collections.abc import Iterator, Mapping

from ..signatures.api import Function
from ..signatures.typed import plain_result
from .findings import Fault, Finding
from .trials import Trial, finding
from .verdicts import Verdict

_ANY = re.compile(r"\b(Any|Unknown)\b")
# NumPy's own stubs put `Any` for an array's shape, and for the precision of an abstract scalar.
_NUMPY_ANY = re.compile(
    r"ndarray\[(builtins\.)?tuple\[Any, \.\.\.\]|(generic|number|integer|floating)\[Any(, Any)?\]"
)


def successes(*, acceptance_only: bool) -> set[str]:
    """The values of an outcome's `error` which show that the binding took the call."""
    return {"", "NotImplementedError"} if acceptance_only else {""}


def judge(
    trial: Trial, verdicts: Mapping[str, Verdict], package: str, *, acceptance_only: bool
) -> Iterator[Finding]:
    """One finding for each fault, with all the checkers that show it."""
    found: dict[Fault, dict[str, str]] = {}
    for checker, verdict in verdicts.items():
        if fault := _fault(trial, verdict, acceptance_only):
            found.setdefault(fault[0], {})[checker] = fault[1]
    for kind, details in found.items():
        subject, detail = f"{package}.{trial.function.path}", next(iter(details.values()))
        detail = f"{detail}\n{trial.statement.limit}".rstrip()
        yield finding(kind, subject, detail, trial.statement, tuple(details))


def _fault(trial: Trial, verdict: Verdict, acceptance_only: bool) -> tuple[Fault, str] | None:
    outcome = trial.outcome
    if verdict.objection:
        runs = outcome.error in successes(acceptance_only=acceptance_only)
        return ("rejected-but-runs", verdict.objection) if runs else None
    if outcome.error == "TypeError":
        return "accepted-but-type-error", f"TypeError: {outcome.message}"
    if outcome.error or acceptance_only:
        return None
    # An empty list says nothing of its items, and the empty result has none to say it of.
    is_vague = _ANY.search(_NUMPY_ANY.sub("", verdict.revealed)) and outcome.type != "()"
    if not verdict.result_fits or (is_vague and not _value_decides(trial.function)):
        return "wrong-result-type", f"revealed as {verdict.revealed}, but gave {outcome.type}"
    return None


def _value_decides(function: Function) -> bool:
    return any(_ANY.search(plain_result(signature)) for signature in function.signatures)
