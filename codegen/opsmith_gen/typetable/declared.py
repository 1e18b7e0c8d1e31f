"""The rows that a library adds to the type table: its enums, structs and classes."""

from dataclasses import dataclass
from functools import cached_property
from typing import Literal, TypeAlias

from .columns import Row
from .defaults import Fresh, Value, refuse
from .samples import Plain, literal

Sort: TypeAlias = Literal["enum", "struct", "class"]
# Generated C++ has the library's namespace in place of this.
NAMESPACE = "LIBRARY::"


@dataclass(frozen=True)
class Declared:
    """All that a schema needs to know of one. `members` has an enum's Python names and words."""

    sort: Sort
    name: str
    module: str = ""
    members: tuple[tuple[str, str], ...] = ()

    @property
    def path(self) -> str:
        return f"{self.module}.{self.name}" if self.module else self.name

    @property
    def words(self) -> list[str]:
        return [word for _, word in self.members]

    @cached_property
    def row(self) -> Row:
        name, cpp = self.name, NAMESPACE + self.name
        annotation = (
            f"{name} | Literal[{', '.join(map(repr, self.words))}]" if self.members else name
        )
        members = [
            Plain(f"{name}.{member}", f"{self.path}.{member}", word, is_own=True)
            for member, word in self.members
        ]
        made = [Plain(name, f"{self.path}(...)", each, is_own=True) for each in (1, 2)]
        return Row(
            annotation=annotation,
            result_annotation=name,
            expected=annotation,
            atoms=frozenset([each.atom for each in members or made] + [*map(repr, self.words)]),
            cpp=cpp,
            cpp_result=f"std::shared_ptr<{cpp}>" if self.sort == "class" else "",
            converter=f"declared_{name}",
            code="i" if self.sort == "enum" else "",
            by_reference=self.sort != "enum",
            torch="" if self.sort == "class" else "str",
            is_passed_to_python=True,
            default=self._default,
            samples=(*(members or made), *map(literal, self.words)),
        )

    def _default(self, value: Value) -> Value:
        if self.sort == "enum" and value not in self.words:
            raise ValueError(f"use one of: {', '.join(self.words)}")
        if self.sort == "struct" and value != Fresh(self.name):
            raise ValueError(f"write `{self.name}()`")
        return refuse(value) if self.sort == "class" else value
