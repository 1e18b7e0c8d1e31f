"""Each operator in `torch.library`, with a kernel, a fake kernel and its gradient."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any, NamedTuple

from .. import native
from ..gradients import differentiate
from ..overloads import Overload, Values
from ..trees import locate, map_only
from . import api
from .api import torch
from .conversions import lift, lower, result_to_torch
from .fake import ShapeRule, fake_results


class Entry(NamedTuple):
    """A row of the library's table of operators for torch.

    Attributes:
        schema: In the terms of `torch.library`.
        path: The function whose overload at `position` is the kernel.
        rules: For each result, its shape or None. None in all if only C++ knows a shape or strides.
        batched: The slot of each tensor whose batch is broadcast, and its other dimensions' number.
        converted: For each result, the name of its type if torch has it in another form.
    """

    schema: str
    path: str
    position: int
    rules: tuple[ShapeRule | None, ...] | None = None
    batched: tuple[tuple[int, int], ...] = ()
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
        self.traceable = self.op if overload.operator.makes_arrays else _boxed(self.op)

    def call(self, op: Callable[..., Any], overload: Overload, values: Values) -> tuple[Any, ...]:
        """Call `op` or `traceable`, and return a tuple of the declared results."""
        lowered = lower(overload, values)
        count = len(lowered) - len(self._keywords)
        keywords = dict(zip(self._keywords, lowered[count:], strict=True))
        returned = op(*lowered[:count], **keywords)
        effects = overload.operator.effects[: overload.operator.results]
        fresh = list(returned) if effects.count(None) > 1 else [returned]
        results = [fresh.pop(0) if slot is None else values[slot] for slot in effects]
        return tuple([tuple(each) if isinstance(each, list) else each for each in results])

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
            if self.overload.operator.makes_views:
                results = map_only(torch.Tensor, torch.clone, results)
            return self._returned(results)

    def _autograd_kernel(self, /, *args: Any, **kwargs: Any) -> object:
        makes_arrays = self.overload.operator.makes_arrays
        if makes_arrays and api.is_in_forward_mode():
            for _, _, tensor in locate(torch.Tensor, self._values(args, kwargs)):
                if api.unpack_dual(tensor).tangent is not None:
                    raise ValueError(f"{self.op} passes no forward-mode gradient on")
        may_record = makes_arrays and torch.is_grad_enabled()
        if not (may_record and api.any_requires_grad(args, kwargs)):
            with api.below_autograd():
                return self.op(*args, **kwargs)

        def compute(values: Values) -> tuple[Any, ...]:
            with api.below_autograd():
                return self.call(self.op, self.overload, values)

        values = self._values(args, kwargs)
        return self._returned(differentiate(torch, self.overload, values, compute))

    def _fake_kernel(self, /, *args: Any, **kwargs: Any) -> object:
        values = self._values(args, kwargs)
        entry = self.entry
        return self._returned(
            fake_results(self.op, self.overload, values, entry.rules, entry.batched)
        )


# By declared name.
REGISTERED: dict[str, RegisteredOperator] = {}


def register_operators(entries: Iterable[Entry]) -> None:
    library = api.Library(native.NAME.replace(".", "_"), "FRAGMENT")
    for entry in entries:
        overload: Overload = native.calls.OVERLOADS[entry.path][entry.position]
        REGISTERED[overload.operator.name] = RegisteredOperator(library, entry, overload)


def _boxed(op: Callable[..., Any]) -> Callable[..., Any]:
    """The compiler takes an int from an operator only as an item of a tuple."""

    def in_tuple(*args: Any, **kwargs: Any) -> tuple[Any]:
        return (op(*args, **kwargs),)

    api.allow_in_graph(in_tuple)
    return lambda *args, **kwargs: in_tuple(*args, **kwargs)[0]
