"""The usual call with a gradient under torch, at the cost of a hand-written `autograd.Function`.

It has plain tensors and numbers, and writes to nothing. All that depends only on which arguments
require grad is worked out once. `gradients.py` makes any other call.
"""

import sys
from collections.abc import Callable
from functools import cache
from operator import itemgetter
from typing import Any

from . import gradients, native
from .overloads import Overload, innermost, required
from .recording import explain_no_derivative, function_class, native_apply, resolve_signs
from .trees import map_only


def _make_recorder(path: str, position: int, mask: int) -> Callable[..., object]:
    """`mask` has a bit for the slot of each argument that requires grad."""
    overload: Overload = native.calls.OVERLOADS[path][position]
    operator, torch = overload.operator, sys.modules["torch"]
    wanted = {slot for slot in range(mask.bit_length()) if mask >> slot & 1}
    is_direct = operator.is_direct and not overload.in_place and operator.arguments not in wanted
    formulas = gradients.formulas_for(overload, wanted) if is_direct else []
    if not formulas:
        return lambda *args, **kwargs: gradients.call(overload, args, kwargs)
    saved = list(dict.fromkeys(slot for each in formulas for slot, _ in each.saved))
    others = {p.slot for p in overload.parameters if innermost(p.type).name != "Tensor"}
    others |= {*range(operator.arguments)} - {p.slot for p in overload.parameters}
    tensors, constants = [s for s in saved if s not in others], [s for s in saved if s in others]
    # Those that are only saved are inputs too, so that a second derivative can reach them.
    inputs = sorted(wanted & {*saved, *(slot for each in formulas for slot in each.inputs)})
    steps = [
        (
            function,
            _picker([(tensors + constants).index(slot) for slot, _ in needs]),
            [(index, inputs.index(slot) + 1) for index, slot in enumerate(slots) if slot in inputs],
            len(slots) > 1,
        )
        for slots, function, needs in formulas
    ]
    pick_inputs, pick_tensors, pick_constants = map(_picker, (inputs, tensors, constants))
    run, is_plain = native.ops._C._run, native.ops._C._is_plain
    has_several, nothing = operator.results > 1, [None] * (len(inputs) + 1)
    has_lists = any(required(p.type).element for p in overload.parameters)

    def forward(context: Any, call: Any, *_: Any) -> Any:
        args, kwargs, values = call
        result = run(path, position, *args, **kwargs)
        values[-1:] = result if has_several else (result,)
        context.save_for_backward(*pick_tensors(values))
        context.constants = pick_constants(values)
        return tuple(result) if has_several else result

    def backward(context: Any, *given: Any) -> tuple[Any, ...]:
        if not all(map(is_plain, given)):
            given = map_only(torch.Tensor, resolve_signs, given)
        kept, results = context.saved_tensors + context.constants, list[Any](nothing)
        for function, pick, places, gives_several in steps:
            try:
                found = function(given if has_several else given[0], *pick(kept))
            except native.types._NoDerivativeError as error:
                explain_no_derivative(torch, operator, error)
                raise
            for index, place in places:
                results[place] = found[index] if gives_several else found
        return tuple(results)

    def backward_of_one(context: Any, given: Any) -> tuple[Any, ...]:
        """One result and one formula, which gives the gradient of each input in order."""
        kept = pick_saved(context.saved_tensors + context.constants)
        try:
            found = formula(given if is_plain(given) else resolve_signs(given), *kept)
        except native.types._NoDerivativeError as error:
            explain_no_derivative(torch, operator, error)
            raise
        return (None, *found) if gives_tuple else (None, found)

    formula, pick_saved, _, gives_tuple = steps[0]
    is_one = not (has_several or formulas[1:]) and list(formulas[0].inputs) == inputs
    function = function_class(
        torch, operator.name, forward, backward_of_one if is_one else backward
    )
    # Both of torch's wrappers only see to what cannot happen here, such as torch.func.
    function._backward_cls.apply = function.backward
    apply, signature = native_apply(torch, function), overload.signature

    def record(*args: Any, **kwargs: Any) -> object:
        values = overload.values(args, kwargs) if has_lists else signature(*args, **kwargs)
        if values[-1] is not None:
            return gradients.call(overload, args, kwargs)
        result = apply((args, kwargs, values), *pick_inputs(values))
        return native.pack(overload, result) if has_several else result

    return record


def _picker(positions: list[int]) -> Callable[[Any], tuple[Any, ...]]:
    if positions[1:]:
        return itemgetter(*positions)
    return (lambda items: (items[positions[0]],)) if positions else lambda _: ()


recorder = cache(_make_recorder)
