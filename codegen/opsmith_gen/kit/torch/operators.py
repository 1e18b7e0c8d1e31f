"""Each operator in `torch.library`, with a kernel, a fake kernel and its gradient."""

from collections.abc import Callable, Iterable, Sequence
from functools import partial
from typing import Any, NamedTuple

from .. import native
from ..gradients import differentiate
from ..overloads import Overload, Values
from ..recording import RecordedCall
from ..trees import locate, map_only
from . import api, transforms
from .api import torch
from .conversions import lift, lower, result_to_torch
from .fake import ShapeRule, fake_results


class Entry(NamedTuple):
    """A row of the library's table of operators for torch.

    Attributes:
        schema: In the terms of `torch.library`.
        path: The function whose overload at `position` is the kernel.
        rules: For each result, its shape or None. None in all if only C++ knows a shape or strides.
        converted: For each result, the name of its type if torch has it in another form.
    """

    schema: str
    path: str
    position: int
    rules: tuple[ShapeRule | None, ...] | None = None
    converted: tuple[str, ...] = ()


class RegisteredOperator:
    def __init__(self, library: Any, entry: Entry, overload: Overload) -> None:
        self.entry = entry
        self.overload = overload
        # torch removes the registrations when it loses the library.
        self._library = library
        name = entry.schema.partition("(")[0]
        packet, _, variant = name.partition(".")
        library.define(entry.schema, tags=[torch.Tag.pt2_compliant_tag])
        self.op = getattr(getattr(getattr(torch.ops, library.ns), packet), variant or "default")
        self._arguments = api.schema_arguments(self.op)
        self._keywords = tuple(each.name for each in self._arguments if each.kwarg_only)
        library.impl(name, api.disable_compiler(self._kernel), "CompositeExplicitAutograd")
        library.impl(name, self._autograd_kernel, "Autograd")
        torch.library.register_fake(self.op, self._fake_kernel, lib=library)
        if not any(each.kwarg_only and "Tensor" in str(each.type) for each in self._arguments):
            # For the others torch has only its own loop.
            torch.library.register_vmap(self.op, self._vmap_kernel, lib=library)
        for device in ("cpu", "cuda") if overload.operator.autocast else ():
            library.impl(name, partial(self._autocast_kernel, device), f"Autocast{device.upper()}")
        self.traceable = self.op if overload.operator.makes_arrays else _boxed(self.op)

    def call(self, op: Callable[..., Any], overload: Overload, values: Values) -> tuple[Any, ...]:
        """Call `op` or `traceable`, and return a tuple of the declared results."""
        lowered = lower(overload, values)
        count = len(lowered) - len(self._keywords)
        keywords = dict(zip(self._keywords, lowered[count:], strict=True))
        returned = op(*lowered[:count], **keywords)
        effects = overload.operator.effects[: overload.operator.results]
        fresh = (
            list(returned) if len([slot for slot in effects if slot is None]) > 1 else [returned]
        )
        results = [fresh.pop(0) if slot is None else values[slot] for slot in effects]
        return tuple([tuple(each) if isinstance(each, list) else each for each in results])

    def without_writes(self, /, *args: Any, **kwargs: Any) -> object:
        """`op` under torch.func.functionalize, which can remove the writes only of torch's own."""
        named = {
            each.name: value for each, value in zip(self._arguments, args, strict=False)
        } | kwargs
        written = [named[each.name] for each in self._arguments if each.alias_info]
        results = api.auto_functionalized(self.op, **named)
        for pair in zip(written, results[-len(written) :], strict=True):
            for target, source in zip(*pair, strict=True) if type(pair[0]) is list else [pair]:
                if target is not None:
                    target.copy_(source)
        returned = results[: -len(written)]
        return returned if returned[1:] else returned[0]

    def _values(self, args: Sequence[Any], kwargs: dict[str, Any]) -> Values:
        # torch leaves out the arguments that have their defaults.
        rest = [kwargs.get(each.name, each.default_value) for each in self._arguments[len(args) :]]
        values = lift(self.overload, [*args, *rest])
        leaf_slot = self.overload.operator.leaf_slot
        if leaf_slot is not None and values[leaf_slot]:
            raise ValueError(
                f"{self.op} cannot make a tensor that requires grad; "
                "call requires_grad_() on its result"
            )
        return values

    def _returned(self, results: Sequence[Any]) -> object:
        """What torch expects, which is without the results that are written arguments."""
        pairs = zip(results, self.overload.operator.effects, strict=False)
        kept = [result_to_torch(result) for result, slot in pairs if slot is None]
        return tuple(kept) if len(kept) > 1 else kept[0] if kept else None

    def _kernel(self, /, *args: Any, **kwargs: Any) -> object:
        values = self._values(args, kwargs)
        with torch.no_grad():
            results = native.run(self.overload, values)
            # A result with strides of its own is a view of a buffer that nothing else can see.
            own = torch.clone if self.overload.operator.makes_views else torch.detach
            return self._returned(map_only(torch.Tensor, own, results))

    def _autograd_kernel(self, /, *args: Any, **kwargs: Any) -> object:
        values = self._values(args, kwargs)
        found = locate(torch.Tensor, values) if self.overload.operator.makes_arrays else []
        tensors = [tensor for _, _, tensor in found]
        if api.is_in_forward_mode() and any(
            api.unpack_dual(t).tangent is not None for t in tensors
        ):
            raise ValueError(f"{self.op} passes no forward-mode gradient on")
        if not (torch.is_grad_enabled() and any(tensor.requires_grad for tensor in tensors)):
            with api.below_autograd():
                return self.op(*args, **kwargs)

        def compute(values: Values) -> tuple[Any, ...]:
            with api.below_autograd():
                return self.call(self.op, self.overload, values)

        recorder = transforms.LevelCall if api.is_transforming() else RecordedCall
        return self._returned(differentiate(torch, self.overload, values, compute, recorder))

    def _fake_kernel(self, /, *args: Any, **kwargs: Any) -> object:
        values = self._values(args, kwargs)
        return self._returned(fake_results(self.op, self.overload, values, self.entry.rules))

    def _vmap_kernel(self, info: Any, dims: Any, /, *args: Any, **kwargs: Any) -> tuple[Any, Any]:
        values = self._values([*map(transforms.marked, args, dims)], kwargs)
        call = partial(self.call, self.op, self.overload)
        returned = self._returned(transforms.mapped(self.overload, values, info.batch_size, call))
        return returned, transforms.mapped_dims(returned)

    def _autocast_kernel(self, device: str, /, *args: Any, **kwargs: Any) -> object:
        values = transforms.autocast(self.overload.operator, device, self._values(args, kwargs))
        with torch.autocast(device, enabled=False):
            return self._returned(self.call(self.op, self.overload, values))


# By declared name.
REGISTERED: dict[str, RegisteredOperator] = {}
# What torch said of those that it would not register.
REFUSED: dict[str, str] = {}


def register_operators(entries: Iterable[Entry]) -> None:
    library = None
    for entry in entries:
        overload: Overload = native.calls.OVERLOADS[entry.path][entry.position]
        try:
            library = library or api.Library(native.NAME.replace(".", "_"), "FRAGMENT")
            REGISTERED[overload.operator.name] = RegisteredOperator(library, entry, overload)
        except (AttributeError, RuntimeError, ValueError) as error:
            REFUSED[overload.operator.name] = str(error).strip().partition("\n")[0]


def _boxed(op: Callable[..., Any]) -> Callable[..., Any]:
    """The compiler takes an int from an operator only as an item of a tuple."""

    def in_tuple(*args: Any, **kwargs: Any) -> tuple[Any]:
        return (op(*args, **kwargs),)

    api.allow_in_graph(in_tuple)
    return lambda *args, **kwargs: in_tuple(*args, **kwargs)[0]
