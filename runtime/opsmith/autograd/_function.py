"""Functions whose gradient is written in Python."""

from __future__ import annotations

from .._ops import _C, Tensor

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from inspect import Signature
    from typing import Any, ParamSpec, Protocol, TypeVar, overload, type_check_only

    _P = ParamSpec("_P")
    _R_co = TypeVar("_R_co", covariant=True)

    class _HasForward(Protocol[_P, _R_co]):
        @staticmethod
        def forward(ctx: Any, /, *args: _P.args, **kwargs: _P.kwargs) -> _R_co: ...

    class _HasSetup(Protocol[_P, _R_co]):
        @staticmethod
        def forward(*args: _P.args, **kwargs: _P.kwargs) -> _R_co: ...
        @staticmethod
        def setup_context(ctx: Any, inputs: Any, output: Any, /) -> object: ...


class FunctionCtx:
    """Carries any attributes from a `Function`'s ``forward`` to its ``backward``."""

    needs_input_grad: tuple[bool, ...] = ()
    """For each argument of ``forward`` but the context, whether its gradient is wanted."""

    __to_save: tuple[Tensor | None, ...] = ()
    __saved: tuple[Tensor | None, ...] | None = None
    __dirty: tuple[Tensor, ...] = ()
    __constant: tuple[Tensor, ...] = ()

    if TYPE_CHECKING:

        @type_check_only
        def __getattr__(self, name: str) -> Any: ...
        @type_check_only
        def __setattr__(self, name: str, value: object) -> None: ...

    def save_for_backward(self, *tensors: Tensor | None) -> None:
        """Keep tensors for ``backward``, where it is an error if one has been changed since."""
        _check_tensors("save_for_backward", [each for each in tensors if each is not None])
        self.__to_save = tensors

    @property
    def saved_tensors(self) -> tuple[Tensor | Any, ...]:
        """What `save_for_backward` was given. It can be read only during ``backward``."""
        if self.__saved is None:
            raise RuntimeError("saved_tensors can be read only during backward")
        return self.__saved

    def mark_dirty(self, *tensors: Tensor) -> None:
        """Name the inputs that ``forward`` changes in place. It must also return them."""
        _check_tensors("mark_dirty", tensors)
        self.__dirty = tensors

    def mark_non_differentiable(self, *tensors: Tensor) -> None:
        """Name the outputs that are not to require grad. ``backward`` gets zeros for them."""
        _check_tensors("mark_non_differentiable", tensors)
        self.__constant = tensors

    def _record(self, function: Any, inputs: tuple[Any, ...], outputs: tuple[Any, ...]) -> Any:
        """The context lets go of its tensors, so that an output among them makes no cycle."""
        saved, dirty, constant = self.__to_save, self.__dirty, self.__constant
        self.__to_save = self.__dirty = self.__constant = ()
        name = function.__name__
        if not {id(each) for each in dirty} <= set(map(id, inputs)) & set(map(id, outputs)):
            raise RuntimeError(f"{name}.forward must both take and return what it marks as dirty")
        for tensor in dirty:
            _C._increment_version(tensor)
        if not any(self.needs_input_grad):
            return outputs
        kinds = [isinstance(each, Tensor) for each in inputs]

        def backward(gradients: tuple[Any, ...], tensors: tuple[Any, ...]) -> tuple[object, ...]:
            earlier, self.__saved = self.__saved, tensors
            try:
                return _checked(name, function.backward(self, *gradients), kinds)
            finally:
                self.__saved = earlier

        label = name.encode(errors="replace")
        return _C._record_custom(label, backward, inputs, outputs, saved, dirty, constant)


def _check_tensors(method: str, values: list[Tensor] | tuple[Tensor, ...]) -> None:
    for value in values:
        if not isinstance(value, Tensor):
            raise TypeError(f"{method}() takes tensors, not {type(value).__name__}")


def _checked(name: str, result: object, is_tensor: list[bool]) -> tuple[object, ...]:
    """A None more is allowed for each argument that was left to its default."""
    gradients = tuple(result) if isinstance(result, tuple | list) else (result,)
    count = len(is_tensor)
    if len(gradients) < count or any(each is not None for each in gradients[count:]):
        raise RuntimeError(f"{name}.backward gave {len(gradients)} gradients for {count} inputs")
    for index in range(count):
        if gradients[index] is not None and not is_tensor[index]:
            raise RuntimeError(f"{name}.backward gave a gradient for input {index}, no tensor")
    return gradients


def _in_order(forward: Any, args: tuple[Any, ...], kwargs: dict[str, Any]) -> list[tuple[str, Any]]:
    """The arguments and defaults in the order of the parameters. Those by keyword have a name."""
    import inspect

    bound = inspect.signature(forward).bind(*args, **kwargs)
    bound.apply_defaults()
    values = (*bound.args, *bound.kwargs.values())
    names = [""] * len(args) + [*bound.arguments][len(args) : len(bound.args)] + [*bound.kwargs]
    return list(zip(names, values, strict=True))


def _inputs(function: Any, args: tuple[Any, ...], kwargs: dict[str, Any]) -> tuple[Any, ...]:
    """`setup_context` gets the defaults too. Without it, the inputs end with the last one given."""
    if hasattr(function, "setup_context"):
        return tuple(value for _, value in _in_order(function.forward, args, kwargs))
    if not kwargs:
        return args
    named = _in_order(function.forward, (None, *args), kwargs)[1:]
    last = max(index for index, (name, _) in enumerate(named) if name in kwargs)
    return tuple(value for _, value in named[: last + 1])


def _apply(function: Any, /, *args: Any, **kwargs: Any) -> Any:
    inputs = _inputs(function, args, kwargs)
    context = FunctionCtx()
    records = _C._set_recording(False)
    try:
        context.needs_input_grad = tuple(
            records and isinstance(each, Tensor) and _C._requires_grad(each) for each in inputs
        )
        if hasattr(function, "setup_context"):
            result = function.forward(*args, **kwargs)
            function.setup_context(context, inputs, result)
        else:
            result = function.forward(context, *args, **kwargs)
    finally:
        _C._set_recording(records)
    if not isinstance(result, tuple):
        return context._record(function, inputs, (result,))[0]
    return getattr(type(result), "_make", tuple)(context._record(function, inputs, result))


class _Apply:
    """Has the type of the class's own ``forward``, less the context."""

    def __init__(self, function: type | None = None) -> None:
        self._function = function

    def __call__(self, /, *args: Any, **kwargs: Any) -> Any:
        return _apply(self._function, *args, **kwargs)

    @property
    def __signature__(self) -> Signature:
        """`inspect` would take this descriptor for a builtin."""
        from inspect import signature

        return signature(self.__call__)

    if TYPE_CHECKING:

        @overload
        def __get__(self, _: object, owner: type[_HasSetup[_P, _R_co]]) -> Callable[_P, _R_co]: ...
        @overload
        def __get__(
            self, _: object, owner: type[_HasForward[_P, _R_co]]
        ) -> Callable[_P, _R_co]: ...
        def __get__(self, _: object, owner: type) -> Callable[..., Any]: ...

    else:

        def __get__(self, _, owner):
            return _Apply(owner)


class Function:
    """The base of a function with a gradient of its own. Call it through `apply`.

    Only tensors that are themselves arguments or results have gradients, not those in a list.

    If the class has a static method ``setup_context(ctx, inputs, output)``, its ``forward`` takes
    no context. ``setup_context`` then gets all the arguments, defaults included, and the result.

    Example:
        >>> class Cube(opsmith.autograd.Function):
        ...     @staticmethod
        ...     def forward(ctx, x):
        ...         ctx.save_for_backward(x)
        ...         return x * x * x
        ...
        ...     @staticmethod
        ...     def backward(ctx, grad):
        ...         (x,) = ctx.saved_tensors
        ...         return grad * 3 * x * x
        >>> x = opsmith.tensor(2.0, requires_grad=True)
        >>> opsmith.autograd.grad(Cube.apply(x), x)
        (tensor(12.),)
    """

    apply = _Apply()
    """Call `forward` with the given arguments, and record the call."""

    @staticmethod
    def forward(ctx: Any, /, *args: Any, **kwargs: Any) -> Any:
        """Compute one result or a tuple of them, from any arguments. Nothing is recorded here."""
        raise NotImplementedError("a Function needs a static method 'forward'")

    @staticmethod
    def backward(ctx: Any, /, *args: Any, **kwargs: Any) -> Any:
        """Take a gradient for each result, and give one, or None, for each argument.

        The gradient of an unused result is zeros, and that of one which is no tensor is None.
        """
        raise NotImplementedError("a Function needs a static method 'backward'")
