"""Tells the findings that an earlier report has too, and groups those of one cause."""

import json
from collections.abc import Container, Iterable
from dataclasses import replace
from pathlib import Path
from typing import TypeAlias

from ..diagnostics import Problem
from .findings import Finding

Key: TypeAlias = tuple[str, str, str]


def read(path: Path) -> set[Key]:
    try:
        return {
            (each["fault"], subject, each.get("cause") or each["call"] or each["detail"])
            for each in json.loads(path.read_bytes())["findings"]
            for subject in (each["subject"], *each.get("others", ()))
        }
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        hint = "write it with `opsmith verify --json FILE`"
        raise Problem(f"{path} is no report of `opsmith verify`", hint) from None


def grouped(findings: Iterable[Finding], known: Container[Key]) -> list[Finding]:
    """One finding for each cause, those of the most subjects first. New ones stay apart."""
    groups: dict[object, list[Finding]] = {}
    for index, each in enumerate(findings):
        is_known = (each.fault, each.subject, each.cause or each.call or each.detail) in known
        key = each.fault, each.cause or index, is_known
        groups.setdefault(key, []).append(replace(each, is_known=is_known))
    merged = []
    for members in groups.values():
        first = min(members, key=lambda each: len("".join([each.call, *each.setup])))
        others = dict.fromkeys(each.subject for each in members if each.subject != first.subject)
        merged.append(replace(first, others=tuple(others)))
    return sorted(merged, key=lambda each: -len(each.others))
