"""A declaration file in the making, from which whatever `check` refuses is taken out."""

import re
from bisect import bisect
from dataclasses import dataclass, field
from pathlib import Path
from tempfile import TemporaryDirectory
from textwrap import indent
from typing import Any, NamedTuple

import yaml

from ..diagnostics import Problem, Report
from ..emit.render import render
from ..generate import analyse
from ..loader.marks import MARK
from ..text import printable

SECTIONS = ("enums", "classes", "constants", "ops")


class Item(NamedTuple):
    """`origin` is what it stands for in the module. Under `ops` it has no `name`."""

    section: str
    origin: str
    name: str
    keys: dict[str, Any]


class _Dumper(yaml.SafeDumper):
    def represent_str(self, data: str) -> yaml.ScalarNode:
        return self.represent_scalar("tag:yaml.org,2002:str", data, "|" if "\n" in data else None)

    def represent_dict(self, data: Any) -> yaml.MappingNode:
        is_block = "func" in data or "doc" in data
        return self.represent_mapping("tag:yaml.org,2002:map", data, False if is_block else None)


_Dumper.add_representer(str, _Dumper.represent_str)
_Dumper.add_representer(dict, _Dumper.represent_dict)


def _dump(value: object) -> str:
    return yaml.dump(
        value,
        Dumper=_Dumper,
        sort_keys=False,
        allow_unicode=True,
        width=1 << 16,
        default_flow_style=None,
    )


@dataclass
class Draft:
    """`left_out` has the origin of each thing that cannot be declared, with the reason.

    Attributes:
        notes: Likewise, for what is declared in another way than the module has it.
        signatures: How many the module has.
        undescribed: The parameters that some doc does not describe.
    """

    settings: dict[str, Any]
    items: list[Item] = field(default_factory=list)
    left_out: list[tuple[str, str]] = field(default_factory=list)
    notes: list[tuple[str, str]] = field(default_factory=list)
    signatures: int = 0
    undescribed: set[str] = field(default_factory=set)

    def settle(self) -> str:
        """The text of the file, once it has no errors."""
        with TemporaryDirectory(prefix="opsmith-import-") as scratch:
            file = Path(scratch, "ops.yaml")
            while True:
                text, lines = self._text()
                file.write_text(text, encoding="utf-8")
                report = Report()
                analyse([file], None, report)
                errors = [each for each in report.diagnostics if each.severity == "error"]
                if not errors:
                    notes = [("Left out", self.left_out), ("Changed", self.notes)]
                    notes = [(title, [(o, printable(r)) for o, r in rows]) for title, rows in notes]
                    return render("import/ops.yaml.j2", mark=MARK, body=text, notes=notes)
                refused: dict[int, str] = {}
                for error in errors:
                    place = bisect(lines, error.location.line if error.location else 0) - 1
                    if place < 0:
                        raise Problem(error.message, "name the library with `--name`")
                    refused.setdefault(
                        place, re.sub(rf" at {re.escape(str(file))}\S*", "", error.message)
                    )
                self.left_out += [(self.items[i].origin, reason) for i, reason in refused.items()]
                self.items = [each for i, each in enumerate(self.items) if i not in refused]

    def _text(self) -> tuple[str, list[int]]:
        """Also the line at which each item starts."""
        self.items.sort(key=lambda item: SECTIONS.index(item.section))
        parts = [_dump(self.settings)]
        if self.undescribed:
            parts += [
                "args:\n",
                *(
                    f"  {_dump(name).partition(chr(10))[0]}: {MARK}\n"
                    for name in sorted(self.undescribed)
                ),
            ]
        lines, count, section = [], 1 + sum(part.count("\n") for part in parts), ""
        for item in self.items:
            head = f"{item.section}:\n" if item.section != section else "\n" * (section == "ops")
            body = indent(_dump({item.name: item.keys} if item.name else [item.keys]), "  ")
            section = item.section
            lines.append(count + head.count("\n"))
            count += (head + body).count("\n")
            parts += [head, body]
        return "".join(parts), lines
