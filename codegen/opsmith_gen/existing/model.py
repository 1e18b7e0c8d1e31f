"""What a module's stubs say. Every `path` is the shortest dotted name that reaches the thing."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Literal, NamedTuple, TypeAlias

UNION, CLASS, UNKNOWN, ANY = "|", "class", "?", "Any"
ARRAYS = ("NDArray", "ArrayLike")
Role: TypeAlias = Literal["function", "method", "static", "constructor", "property"]


@dataclass(frozen=True)
class Hint:
    """An annotation, with its aliases expanded.

    Attributes:
        name: A name of `builtins`, `typing` or `collections.abc`, one of this module's constants,
            or the dotted name of another package's class.
        values: Those of a `Literal`, or the path of a `CLASS`.
        shape: Of an array, or the length of a sequence. A free size is None.
        text: As it was written, without the metadata of `Annotated`.
    """

    name: str
    args: tuple["Hint", ...] = ()
    values: tuple[object, ...] = ()
    dtype: str = ""
    shape: tuple[int | None, ...] | None = None
    order: str = ""
    text: str = field(default="", compare=False)

    @property
    def members(self) -> tuple["Hint", ...]:
        return self.args if self.name == UNION else (self,)

    @property
    def path(self) -> str:
        return str(self.values[0])

    @property
    def is_open_tuple(self) -> bool:
        return self.name == "tuple" and (not self.args or self.args[-1].name == "...")

    def parts(self) -> Iterator["Hint"]:
        yield self
        for each in self.args:
            yield from each.parts()


class Parameter(NamedTuple):
    """`kind` is a name from `inspect.Parameter`, and `default` is source."""

    name: str
    kind: str
    hint: Hint
    default: str | None


class Overload(NamedTuple):
    """Its parameters do not include `self`."""

    parameters: tuple[Parameter, ...]
    result: Hint
    doc: str = ""


@dataclass(eq=False)
class Definition:
    """`owner` is the path of its class or module."""

    owner: str
    name: str
    role: Role
    overloads: list[Overload]
    setter: Hint | None = None

    @property
    def path(self) -> str:
        return f"{self.owner}.{self.name}"

    @property
    def hints(self) -> list[Hint]:
        found = [p.hint for each in self.overloads for p in each.parameters]
        return [*found, *(each.result for each in self.overloads), *filter(None, [self.setter])]


@dataclass(eq=False)
class Class:
    """`bases` are all the module's classes that it inherits from. `names` are those of its body.

    `members` is empty unless it is an enum. `is_open` says that it may have any other name.
    """

    path: str
    module: str
    doc: str
    bases: list[str]
    names: set[str]
    members: list[str]
    is_open: bool


class Constant(NamedTuple):
    path: str
    hint: Hint
    source: str


class Flaw(NamedTuple):
    """A line of a stub that is not Python."""

    file: str
    line: int
    message: str


@dataclass
class Interface:
    """`modules` has the public names of each module that has a stub, and `docs` their docstrings.

    `files` has the text of each stub and module by its path, less the lines in `flaws`.
    """

    name: str
    files: dict[str, str]
    flaws: list[Flaw] = field(default_factory=list)
    modules: dict[str, set[str]] = field(default_factory=dict)
    docs: list[str] = field(default_factory=list)
    definitions: list[Definition] = field(default_factory=list)
    classes: dict[str, Class] = field(default_factory=dict)
    constants: list[Constant] = field(default_factory=list)
