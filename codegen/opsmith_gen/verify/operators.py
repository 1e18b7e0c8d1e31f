"""The ways to write one of Python's operators, in which the other operand has a say too."""

from typing import NamedTuple

from ..model.library import BINARY_OPERATORS, COMPARISONS
from ..samples.calls import AUGMENTED, REFLECTED
from ..signatures.api import Function
from ..typetable.kinds import NUMPY, OWN, ArrayKind
from .values import Value

_SYMBOLS = {f"__{stem}__": symbol for symbol, stem in (BINARY_OPERATORS | COMPARISONS).items()}
_MIRRORED = str.maketrans("<>", "><")
_TEXT = ("'", '"', "b'", 'b"', "bytearray(", "np.str_(")


class Form(NamedTuple):
    """`is_reflected` puts the tensor on the right, and `is_augmented` adds `=` to the symbol."""

    symbol: str
    is_reflected: bool = False
    is_augmented: bool = False

    def spell(self, this: str, other: str) -> str:
        if self.is_reflected:
            # Without the parentheses, `-1 ** x` would negate the power.
            return f"{f'({other})' if other.startswith('-') else other} {self.symbol} {this}"
        return f"{this} {self.symbol}{'=' * self.is_augmented} {other}"

    def is_promised(self, other: Value) -> bool:
        """An ndarray on the left is outside the promise: NumPy's stubs decide it."""
        return not (self.is_reflected and _kind(other) is NUMPY)

    def limit(self, function: Function, other: Value, *, is_array_like: bool) -> str:
        """Why the other operand's class decides the operation. Empty if the library does."""
        if self.symbol in ("==", "!="):
            if self.is_reflected and _kind(other) is not OWN:
                return "A checker asks only the left operand about `==` and `!=`."
        elif is_array_like and function.is_of_tensor and _kind(other) is NUMPY:
            return "NumPy's stubs let an ndarray's reflected operators take whatever is array-like."
        elif self.symbol in COMPARISONS:
            if other.source.startswith("np.") and (
                self.is_reflected or not _takes_numbers(function)
            ):
                return "NumPy's stubs compare a scalar with whatever has the mirrored comparison."
        elif self.symbol == "%" and self.is_reflected and other.source.startswith(_TEXT):
            return "`%` after a string formats it, and never asks the tensor."
        elif self.symbol == "*" and other.source.startswith(_TEXT):
            return "To a checker, whatever has `__index__` can repeat a string."
        elif self.symbol == "**" and other.source.startswith("fractions."):
            return "A whole Fraction as an exponent turns itself into an int and tries again."
        return ""


def forms(function: Function) -> list[Form]:
    """The operator's own form, then those in which Python may turn to it or to its twins."""
    name = function.name
    if name in REFLECTED:
        return [Form(REFLECTED[name], is_reflected=True)]
    if name in AUGMENTED:
        return [Form(AUGMENTED[name], is_augmented=True)]
    symbol = _SYMBOLS[name]
    if symbol in COMPARISONS:
        return [Form(symbol), Form(symbol.translate(_MIRRORED), is_reflected=True)]
    # `x @= y` is `x = x @ y`, and a checker refuses to assign another type.
    results = (r.type for s in function.signatures for r in s.operator.schema.returns)
    keeps_type = function.is_of_tensor or all(type_ == function.owner for type_ in results)
    augmented = [Form(symbol, is_augmented=True)] if keeps_type else []
    return [Form(symbol), Form(symbol, is_reflected=True), *augmented]


def _kind(value: Value) -> ArrayKind | None:
    """The kind of array that the value is. None for anything else, a list of arrays included."""
    return next((array.kind for array in value.arrays if array.name == value.source), None)


def _takes_numbers(function: Function) -> bool:
    types = (signature.parameters[0].type.required for signature in function.signatures)
    return any(t.element is None and "complex" in t.row.atoms for t in types)
