"""Print the constants that csrc/runtime/cpu/vector/maths_*.inc hold, as C++ declarations."""

from collections.abc import Callable, Iterable
from typing import Any

import mpmath as mp  # type: ignore[import-untyped]
import numpy as np

Real = Any  # An mpmath number, or a Python one.
Function = Callable[[Real], Real]
Precision = type[np.float32] | type[np.float64]

NODES = 48


def rounded(value: Real, precision: Precision = np.float32) -> Real:
    return mp.mpf(float(precision(float(value))))


def fit(
    f: Function,
    weight: Function,
    low: Real,
    high: Real,
    terms: int,
    precision: Precision = np.float32,
) -> list[Real]:
    """Return the coefficients, lowest power first, of a p that keeps weight * (p - f) small.

    Least squares at Chebyshev nodes is close to minimax. The coefficients are rounded one at a
    time, so that the later ones make up for the rounding of the earlier ones.
    """
    xs = [low + (high - low) * mp.sin(mp.pi * (i + 0.5) / NODES / 2) ** 2 for i in range(NODES)]
    rest = mp.matrix([weight(x) * f(x) for x in xs])
    result = []
    for first in range(terms):
        basis = mp.matrix([[weight(x) * x**k for k in range(first, terms)] for x in xs])
        result.append(rounded(mp.lu_solve(basis.T * basis, basis.T * rest)[0], precision))
        rest -= basis[:, 0] * result[-1]
    return result


def show(name: str, values: Iterable[Real], precision: Precision = np.float32) -> None:
    kind, suffix = ("float", "f") if precision is np.float32 else ("double", "")
    literals = ", ".join(str(precision(float(value))) + suffix for value in values)
    print(f"inline constexpr {kind} {name}[] = {{{literals}}};")


def split(value: Real, *widths: int) -> list[Real]:
    """Return parts that add up to `value` as nearly as their widths in bits allow."""
    parts: list[Real] = []
    for width in widths:
        rest = value - sum(parts)
        with mp.workprec(width):
            parts.append(+rest)
    return parts


def of_square(f: Function) -> Function:
    return lambda z: f(mp.sqrt(z))


def tanh_piece(low: Real, high: Real) -> list[Real]:
    """Return a centre, then the coefficients of a quartic in the distance from it."""
    if low == 0:
        return [0, 0, 1, *fit(lambda d: (mp.tanh(d) - d) / d**2, abs, 0, high, 3)]
    # Of the floats near the middle, the one whose tanh loses the least by rounding.
    nearby = (rounded((low + high) / 2 + (high - low) * i / 1024) for i in range(-64, 65))
    centre = min(nearby, key=lambda x: abs(mp.tanh(x) - rounded(mp.tanh(x))))
    quartic = fit(lambda d: mp.tanh(centre + d), lambda _: 1, low - centre, high - centre, 5)
    return [centre, *quartic]


def show_tanh_pieces() -> None:
    offset = 21 / 32
    edges = [2.0**exponent * (1 + i / 8) for exponent in range(-1, 4) for i in range(8)][2:35]
    pieces = {}
    for i in range(32):
        slot = int(np.float32(edges[i]).view(np.uint32)) >> 20 & 31
        pieces[slot] = tanh_piece(max(edges[i] - offset, 0), edges[i + 1] - offset)
    for row, name in enumerate(["kTanhCentre", *(f"kTanhPower{k}" for k in range(5))]):
        show(name, (pieces[slot][row] for slot in range(32)))


def main() -> None:
    mp.mp.dps = 80
    double = np.float64
    show("kLn2Float", split(mp.log(2), 16, 24))
    show("kLn2Double", split(mp.log(2), 42, 53), double)

    half = 0.3467  # A little over ln(2) / 2.
    exp = (lambda r: (mp.expm1(r) - r) / r**2, lambda r: r**2 / mp.exp(r))
    show("kExpFloat", fit(*exp, -half, half, 5))
    show("kExpDouble", fit(*exp, -half, half, 10, double), double)
    slope = (lambda r: mp.expm1(r) / r, abs)
    show("kExpSlopeFloat", fit(*slope, -half / 32, half / 32, 2))
    show("kExpSlopeDouble", fit(*slope, -half / 16, half / 16, 6, double), double)
    show("kPowersFloat", (2 ** (mp.mpf(i) / 32) for i in range(32)))
    show("kPowersDouble", (2 ** (mp.mpf(i) / 16) for i in range(16)), double)
    show("kExpm1", fit(exp[0], abs, -half, half, 6))

    show("kLogFloat", fit(lambda f: (mp.log1p(f) - f) / f**2, abs, -0.25, 0.5, 9))
    atanh = of_square(lambda s: 2 * (mp.atanh(s) - s) / s**3)
    show("kLogDouble", fit(atanh, abs, 0, 0.04, 8, double), double)

    show("kHalfPiFloat", split(mp.pi / 2, 24, 24, 24))
    show("kHalfPiDouble", split(mp.pi / 2, 33, 53), double)
    # The quadrant comes from a rounded product, so the remainder can exceed pi / 4.
    show("kSin", fit(of_square(lambda r: (mp.sin(r) - r) / r**3), abs, 0, 0.8**2, 3))
    show("kCos", fit(of_square(lambda r: (mp.cos(r) - 1) / r**2), abs, 0, 0.8**2, 4))

    tanh = of_square(lambda x: (mp.tanh(x) - x) / x**3)
    show("kTanhFloat", fit(tanh, abs, 0, 0.75**2, 6))
    show("kTanhDouble", fit(tanh, abs, 0, 0.75**2, 13, double), double)
    show_tanh_pieces()

    show("kErfNear", fit(of_square(lambda x: mp.erf(x) / x - 1), lambda _: 1, 0, 1, 7))
    show("kErfFar", fit(lambda d: mp.log(mp.erfc(1 + d)), lambda d: mp.erfc(1 + d), 0, 3, 7))


if __name__ == "__main__":
    main()
