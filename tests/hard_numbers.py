"""Numbers at which elementary functions cancel, overflow or branch, and a way to compare."""

import itertools

import numpy as np

import opsmith

UNARY = [
    *("reciprocal", "sqrt", "rsqrt", "exp", "expm1", "log", "log1p", "log2"),
    *("sin", "cos", "tan", "atan", "tanh", "sigmoid", "abs"),
    *("log10", "asin", "acos", "sinh", "cosh", "asinh", "acosh", "atanh"),
]
BINARY = ["div", "pow"]
COMPLEX = ["complex64", "complex128"]


def parts(dtype):
    info = np.finfo(dtype)
    edge, eps = np.log(float(info.max)), float(info.eps)
    small = [0, info.smallest_subnormal * 3, info.tiny, info.tiny**0.6, 1e-8, 1e-4, 0.3, 0.6, 0.8]
    near = [1 - eps, 1, 1 + 4 * eps, 1.0001, 1.5707, np.pi / 2, 2, np.pi, 4]
    large = [12, 30, edge / 2 + 1, edge + 0.3, edge * 1.3, 1e9, info.max**0.6, info.max, np.inf]
    sizes = np.array(small + near + large, info.dtype)
    return np.concatenate([sizes, -sizes, np.array([np.nan], info.dtype)])


def numbers(dtype, reals=None):
    reals = parts(dtype) if reals is None else reals
    if np.dtype(dtype).kind != "c":
        return np.array(reals, dtype)
    return np.array([complex(a, b) for a, b in itertools.product(reals, reals)], dtype)


def operands(name, dtype):
    """The arrays on which to try an operator."""
    if name in UNARY or name == "erf":
        return [numbers(dtype)]
    info = np.finfo(dtype)
    first = second = numbers(dtype)
    if name == "div" and dtype in COMPLEX:
        first = second = numbers(dtype, [0, info.smallest_subnormal * 3, 0.3, -2, info.max])
    elif dtype in COMPLEX:
        # The rounding of a logarithm grows with its product, on any device.
        first = numbers(dtype, [0, 1e-4, 1.0001, -0.6, 3])
        second = numbers(dtype, [0, 0.5, -1, 2])
    return [np.ascontiguousarray(each).ravel() for each in np.meshgrid(first, second)]


def on_cpu(name, arrays):
    result = getattr(opsmith, name)(*map(opsmith.tensor, arrays)).numpy()
    if name not in ("div", "reciprocal") or result.dtype.kind != "c":
        return result
    # At the ends of the range the CPU's quotient depends on its compiler, so a wider one judges.
    *dividend, divisor = (each.astype(np.clongdouble) for each in arrays)
    with np.errstate(all="ignore"):
        wide = (dividend[0] if dividend else 1) / divisor
        is_ordinary = np.isfinite(arrays).all(0) & (divisor != 0)
        return np.where(is_ordinary, wide.astype(result.dtype), result)


def assert_close(actual, expected, arrays):
    """Each part is the same, or within a few roundings of the larger part."""
    info = np.finfo(expected.dtype)
    with np.errstate(all="ignore"):
        # C leaves the sign of an infinity open where the other part is NaN.
        pairs = [
            [np.where(np.isnan(expected), abs(part(z)), part(z)) for z in (actual, expected)]
            for part in (np.real, np.imag)
        ]
        size = np.maximum(*(abs(np.nan_to_num(want)) for _, want in pairs))
        allowed = 16 * info.eps * size + info.tiny
        is_close = np.logical_and.reduce(
            [
                (got == want) | (np.isnan(got) & np.isnan(want)) | (abs(got - want) <= allowed)
                for got, want in pairs
            ]
        )
    wrong = np.flatnonzero(~is_close)
    shown = [f"{[str(a[i]) for a in arrays]}: {actual[i]}, not {expected[i]}" for i in wrong[:12]]
    assert not len(wrong), "\n".join([f"{len(wrong)} of {len(actual)} differ", *shown])
