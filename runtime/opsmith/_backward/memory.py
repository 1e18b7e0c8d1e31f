"""Gradients between tensors that share memory, from where their elements lie in it."""

from math import prod

from .._ops import Tensor, arange, complex64, complex128, float64, is_grad_enabled, ones_like, stack
from .changes import Change, Gradient

Ints = tuple[int, ...]
# The shape, the strides, an offset that counts real numbers, and whether the elements are complex.
Geometry = tuple[Ints, Ints, int, bool]


class _Window:
    """A tensor's place in a line of real numbers. Complex elements add a dimension of length 2."""

    def __init__(self, geometry: Geometry) -> None:
        shape, strides, offset, self._is_complex = geometry
        if self._is_complex:
            shape, strides = (*shape, 2), (*(2 * stride for stride in strides), 1)
        self._shape, self._strides = shape, [abs(stride) for stride in strides]
        self._flipped = [dim for dim, stride in enumerate(strides) if stride < 0]
        reaches = [(n - 1) * s for n, s in zip(shape, strides, strict=True) if 0 not in shape]
        self.start = offset + sum(reach for reach in reaches if reach < 0)
        self.stop = self.start + sum(map(abs, reaches)) + 1

    def _may_overlap(self) -> bool:
        reach = 0
        for stride, length in sorted(zip(self._strides, self._shape, strict=True)):
            if length > 1 and stride <= reach:
                return True
            reach += stride * (length - 1)
        return False

    def is_whole_line(self) -> bool:
        """Whether the elements fill the line from its start, once each."""
        fills = self.start == 0 and self.stop == prod(self._shape)
        return fills and not self._flipped and not self._may_overlap()

    def _of(self, line: Tensor) -> Tensor:
        return line.as_strided(self._shape, self._strides, line.storage_offset() + self.start)

    def _positions(self, line: Tensor) -> Tensor:
        return self._of(arange(len(line), device=line.device)).flatten()

    def add_to(self, line: Tensor, values: Tensor) -> None:
        values = stack([values.real, values.imag], -1) if self._is_complex else values
        values = values.flip(self._flipped) if self._flipped else values
        if self._may_overlap():
            line.scatter_add_(0, self._positions(line), values.flatten())
        else:
            self._of(line).add_(values)

    def clear(self, line: Tensor) -> None:
        if self._may_overlap():
            line.scatter_(0, self._positions(line), 0)
        else:
            self._of(line).zero_()

    def read(self, line: Tensor) -> Tensor:
        """A copy. Elements at one position share what is there."""
        if self._may_overlap():
            positions = self._positions(line)
            counts = positions.new_zeros(len(line)).scatter_add(0, positions, ones_like(positions))
            line = line / counts.clamp(min=1)
        values = self._of(line).flip(self._flipped)
        if not self._is_complex:
            return values
        joined = line.new_zeros(
            self._shape[:-1], dtype=complex128 if line.dtype == float64 else complex64
        )
        joined.real.copy_(values[..., 0])
        joined.imag.copy_(values[..., 1])
        return joined


def _lay_out(grad: Tensor, *geometries: Geometry) -> tuple[Tensor, _Window, _Window]:
    """Zeros that span a base and its view, and the place of each in them."""
    base, view = map(_Window, geometries)
    start, stop = min(base.start, view.start), max(base.stop, view.stop)
    base.start -= start
    view.start -= start
    return grad.real.new_zeros(stop - start), base, view


def _can_change_in_place(base: Geometry, view: Geometry) -> bool:
    """Whether a gradient with the base's strides can itself serve as the line."""
    whole, part = _Window(base), _Window(view)
    is_within = part.start >= 0 and part.stop <= whole.stop
    return is_within and whole.is_whole_line() and not is_grad_enabled()


def _as_line(grad: Tensor, base: Geometry) -> tuple[Tensor, Tensor]:
    """The gradient with the base's strides, and a view of that as a line."""
    shape, strides, _, _ = base
    if grad.stride() != strides:
        grad = grad.new_empty(grad.numel()).as_strided(shape, strides).copy_(grad)
    return grad, grad.as_strided((grad.numel(),), (1,)).view(grad.real.dtype)


def seen_as(grad: Tensor, base: Geometry, view: Geometry) -> Tensor:
    """The gradient of a view as one of its base."""
    line, whole, part = _lay_out(grad, base, view)
    part.add_to(line, grad)
    return whole.read(line)


def of_view(grad: Tensor, base: Geometry, view: Geometry) -> Gradient:
    def add(whole: Tensor) -> Tensor:
        whole, line = _as_line(whole, base)
        _Window(view).add_to(line, grad)
        return whole

    if _can_change_in_place(base, view):
        return Change(None, add, grad.numel())
    return seen_as(grad, base, view)


def of_write(grad: Tensor, base: Geometry, view: Geometry) -> tuple[Gradient, Tensor]:
    """From the gradient of the base after a write, that of the rest of it and that of the view."""

    def clear(rest: Tensor) -> Tensor:
        rest, line = _as_line(rest, base)
        _Window(view).clear(line)
        return rest

    if _can_change_in_place(base, view):
        grad, line = _as_line(grad, base)
        return Change(grad.detach(), clear, 0), _Window(view).read(line)
    line, whole, part = _lay_out(grad, base, view)
    whole.add_to(line, grad)
    written = part.read(line)
    part.clear(line)
    return whole.read(line), written


def of_strided(
    grad: Tensor, shape: Ints, strides: Ints, new_shape: Ints, new_strides: Ints, offset: int
) -> Gradient:
    is_complex = grad.is_complex()
    view = (new_shape, new_strides, offset * (2 if is_complex else 1), is_complex)
    return of_view(grad, (shape, strides, 0, is_complex), view)
