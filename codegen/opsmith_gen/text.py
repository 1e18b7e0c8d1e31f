"""Small pieces of text that reports and generated files share."""

from collections.abc import Iterable


def listed(items: Iterable[str], conjunction: str) -> str:
    """One or more items, as in `a, b or c`."""
    *others, last = items
    return f"{', '.join(others)} {conjunction} {last}" if others else last


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def printable(text: str) -> str:
    """The text, with what a terminal would not show spelt as Python spells it in a string."""
    if text.isprintable():
        return text
    return "".join(c if c.isprintable() else ascii(c)[1:-1] for c in text)
