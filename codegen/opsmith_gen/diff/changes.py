"""What a comparison finds."""

from dataclasses import dataclass
from typing import Literal, NamedTuple, TypeAlias

from ..samples.calls import Example

# The first two are breaks. "unsure" is a change whose effect the declarations do not settle.
Effect: TypeAlias = Literal["stops", "differs", "unsure", "deprecated", "added"]


class Phrase(NamedTuple):
    """Words with a `{}` for each piece of code, so that each format can quote code its own way."""

    words: str
    code: tuple[str, ...] = ()


def phrase(words: str, *code: str) -> Phrase:
    return Phrase(words, code)


@dataclass(frozen=True)
class Change:
    """`subject` is a dotted name, and `remark` the library author's own words."""

    effect: Effect
    subject: str
    phrase: Phrase
    example: Example | None = None
    remark: str = ""

    @property
    def is_break(self) -> bool:
        return self.effect in ("stops", "differs")


class Reason(NamedTuple):
    """Why one side refuses a call. `refusals` has the words for each thing that it is `about`."""

    about: str
    names: tuple[str, ...] = ()
    item: str = ""


class Finding(NamedTuple):
    """What one call shows.

    Findings that differ only in `item` become one change that lists the items. If the code in a
    phrase holds only for the call, it `is_instance` of a change, and the first stands for all.
    """

    effect: Effect
    phrase: Phrase
    item: str = ""
    remark: str = ""
    is_instance: bool = False
