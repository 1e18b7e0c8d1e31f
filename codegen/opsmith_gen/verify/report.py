"""Writes a run's result out, for a terminal or as JSON."""

import json
from collections import Counter
from collections.abc import Sequence
from dataclasses import asdict
from textwrap import indent

import click

from ..text import counted, listed, printable
from .findings import Fault, Finding, Result

_TITLES: dict[Fault, str] = {
    "stale": "The build is out of date",
    "stub": "Stubs that the checkers cannot use",
    "crash": "Crashes",
    "hang": "Hangs",
    "accepted-but-type-error": "Accepted, but raises TypeError",
    "rejected-but-runs": "Rejected, but runs",
    "wrong-result-type": "The result is not the revealed type",
    "name": "Names that differ",
    "unresolved": "Names in annotations that mean nothing",
    "any": "Annotations that are Any",
    "signature": "Signatures that differ",
    "example": "Examples that fail",
    "page": "Pages that are not true",
    "gradient": "Gradients that differ from finite differences",
}
_SHOWN_PER_SUBJECT = 3
_UNREACHED_SHOWN = 10


def as_json(result: Result) -> str:
    return json.dumps(asdict(result), indent=2) + "\n"


def as_text(result: Result) -> str:
    """With ANSI styles, which `click.echo` removes unless it writes to a terminal."""
    blocks = []
    for fault, title in _TITLES.items():
        if findings := [
            finding
            for finding in result.findings
            if finding.fault == fault and not finding.is_known
        ]:
            heading = click.style(f"{title} ({len(findings):,})", fg="red", bold=True)
            blocks.append("\n".join([heading, *_section(findings)]))
    if result.limits:
        title = f"Disagreements that no stub can mend ({len(result.limits):,})"
        heading = click.style(title, fg="yellow", bold=True)
        blocks.append("\n".join([heading, *_section(result.limits)]))
    notes = list(result.skipped)
    if unreached := result.unreached:
        notes.append(f"No call succeeded for {_some(unreached, _UNREACHED_SHOWN)}.")
    if result.reasons:
        commonest = Counter(result.reasons.values()).most_common(_SHOWN_PER_SUBJECT)
        notes += [f"  {count:,}: {printable(reason)}" for reason, count in commonest]
        reached = result.functions - len(result.unreached)
        notes.append(f"Reached {reached:,} of {counted(result.functions, 'function')}.")
    return "\n\n".join([*blocks, "\n".join([*notes, _summary(result)])]) + "\n"


def _some(names: Sequence[str], most: int) -> str:
    more = len(names) - most
    return ", ".join(names[:most]) + (f" and {more:,} more" if more > 0 else "")


def _section(findings: list[Finding]) -> list[str]:
    by_subject: dict[str, list[Finding]] = {}
    for finding in findings:
        by_subject.setdefault(finding.subject, []).append(finding)
    lines = []
    for subject, members in by_subject.items():
        lines.append(f"  {click.style(subject, bold=True)}")
        lines += [indent(_entry(finding), "    ") for finding in members[:_SHOWN_PER_SUBJECT]]
        if (more := len(members) - _SHOWN_PER_SUBJECT) > 0:
            lines.append(f"    and {more:,} more, which --json lists")
    return lines


def _entry(finding: Finding) -> str:
    detail = "\n".join(map(printable, finding.detail.split("\n")))
    if finding.checkers:
        detail = f"[{', '.join(finding.checkers)}] {detail}"
    if finding.suggestion:
        detail += f"\nhelp: {printable(finding.suggestion)}"
    if finding.others:
        detail += f"\nalso in {_some(finding.others, _SHOWN_PER_SUBJECT)}"
    if not finding.call:
        return detail
    notes = [*(f"with {assignment}" for assignment in finding.setup), detail]
    return "\n".join([finding.call, *(indent(note, "    ") for note in notes)])


def _summary(result: Result) -> str:
    counts = {
        "call": result.calls,
        "result": result.results,
        "signature": result.signatures,
        "example": result.examples,
    }
    counts |= {"gradient": result.gradients} if result.gradients else {}
    checked = ", ".join(counted(number, noun) for noun, number in counts.items())
    known = sum(finding.is_known for finding in result.findings)
    new, noun = len(result.findings) - known, "new fault" if known else "fault"
    faults = counted(new, noun) if new else f"no {noun}s"
    verdict = click.style(faults, fg="red" if new else "green", bold=True)
    verdict += f", and {known:,} in the baseline" if known else ""
    return f"{result.library}: checked {checked} with {listed(result.checkers, 'and')}: {verdict}"
