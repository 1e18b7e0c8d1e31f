"""One call as a node in the graph of torch or opsmith, which share `autograd.Function`."""

from collections.abc import Callable
from functools import cache
from types import ModuleType
from typing import Any, NamedTuple, TypeAlias

from . import native
from .overloads import Operator, Values
from .trees import locate, map_only

Compute: TypeAlias = Callable[[Values], tuple[Any, ...]]


class Formula(NamedTuple):
    """`function` takes the gradient and what was saved, and returns the gradients of `inputs`.

    `saved` has a slot for each thing to save, in which the results follow the arguments. With the
    name of an attribute, only that of the tensor is saved.
    """

    inputs: tuple[int, ...]
    function: Callable[..., Any]
    saved: tuple[tuple[int, str], ...]


class _SavedTensor(int):
    """Stands for a tensor, by its index among those that the context has saved."""

    __slots__ = ()


class RecordedCall:
    """After `forward` it holds no tensor, since the context must hold those."""

    def __init__(
        self,
        package: ModuleType,
        operator: Operator,
        formulas: list[Formula],
        values: Values,
        compute: Compute,
    ) -> None:
        self._package = package
        self._operator = operator
        self._formulas = formulas
        self._values = values
        self._compute = compute
        # The slot of each input of the node, its index in that slot's list, and if it is complex.
        self._inputs: list[tuple[int, int | None, bool]] = []
        self._saved: list[tuple[Any, ...]] = []
        self._returns_list = False

    def apply(self) -> list[Any]:
        """Record the call, and return an item for each of the operator's effects."""
        package = self._package
        if self._formulas:
            slots = {slot for each in self._formulas for slot in each.inputs}
            # Those that are only saved are inputs too, so that a second derivative can reach them.
            slots |= {slot for each in self._formulas for slot, _ in each.saved}
            found = [each for each in locate(package.Tensor, self._values) if each[0] in slots]
            self._inputs = [(slot, index, tensor.is_complex()) for slot, index, tensor in found]
            tensors = [tensor for _, _, tensor in found]
            outputs = self.record(_function(package, self._operator.name), tensors)
        else:
            with package.no_grad():
                outputs, _ = self.forward()
        return [outputs] if self._returns_list else list(outputs)

    def record(self, function: Any, tensors: list[Any]) -> Any:
        return function.apply(self, *tensors)

    def forward(self) -> tuple[tuple[Any, ...], list[Any]]:
        """The outputs of the node, and the tensors to save."""
        operator, tensor, values = self._operator, self._package.Tensor, self._values
        working = list(values)
        for slot in {slot for slot in operator.effects if slot is not None}:
            working[slot] = map_only(tensor, tensor.clone, values[slot])
        results = self._compute(working)
        del self._values, self._compute
        effects = enumerate(operator.effects)
        outputs = [results[index] if slot is None else working[slot] for index, slot in effects]
        tensors = self._save(values[: operator.arguments] + outputs)
        self._returns_list = len(outputs) == 1 and type(outputs[0]) is tuple
        return outputs[0] if self._returns_list else tuple(outputs), tensors

    def _save(self, by_slot: list[Any]) -> list[Any]:
        tensors: list[Any] = []

        def keep(tensor: Any) -> _SavedTensor:
            tensors.append(tensor)
            return _SavedTensor(len(tensors) - 1)

        def save(value: Any, attribute: str) -> Any:
            if attribute:
                return self._attribute(value, attribute)
            return map_only(self._package.Tensor, keep, value)

        for formula in self._formulas:
            self._saved.append(tuple([save(by_slot[slot], name) for slot, name in formula.saved]))
        return tensors

    def _attribute(self, value: Any, name: str) -> Any:
        if type(value) is tuple:
            return tuple(self._attribute(item, name) for item in value)
        found = getattr(value, name) if isinstance(value, self._package.Tensor) else None
        return found() if callable(found) else found

    def backward(self, context: Any, gradients: tuple[Any, ...]) -> list[Any]:
        """The gradient of each input of the node."""
        if self._package.__name__ == "torch":
            gradients = map_only(self._package.Tensor, resolve_signs, gradients)
        gradient = gradients[0] if len(gradients) == 1 and not self._returns_list else gradients
        restore = context.saved_tensors.__getitem__
        by_slot: dict[int, Any] = {}
        for formula, saved in zip(self._formulas, self._saved, strict=True):
            result = self._evaluate(formula, gradient, map_only(_SavedTensor, restore, saved))
            slots = formula.inputs
            by_slot.update(zip(slots, result if len(slots) > 1 else [result], strict=True))
        results = []
        wanted = context.needs_input_grad[1:]
        for (slot, index, is_complex), is_wanted in zip(self._inputs, wanted, strict=True):
            result = by_slot.get(slot) if is_wanted else None
            if result is not None and index is not None:
                result = result[index]
            if result is not None and not is_complex and result.is_complex():
                result = result.real
            results.append(result)
        return results

    def _evaluate(self, formula: Formula, gradient: Any, saved: tuple[Any, ...]) -> Any:
        try:
            return formula.function(gradient, *saved)
        except native.types._NoDerivativeError as error:
            explain_no_derivative(self._package, self._operator, error)
            raise


def explain_no_derivative(package: ModuleType, operator: Operator, error: Exception) -> None:
    # Only create_graph=True leaves grad enabled in a formula.
    if package.is_grad_enabled():
        raise ValueError(
            f"create_graph=True needs a second derivative of {operator.name}, which it lacks, "
            "since its formula calls an operator that has no derivative"
        ) from error


def resolve_signs(tensor: Any) -> Any:
    """A kernel reads memory, to which torch's lazy signs have not been applied."""
    return tensor.resolve_conj().resolve_neg()


def _make_function(package: ModuleType, operator: str) -> Any:
    """A class for each operator, since a node takes its name from that."""

    def forward(context: Any, call: RecordedCall, *inputs: Any) -> tuple[Any, ...]:
        context.call = call
        outputs, tensors = call.forward()
        context.save_for_backward(*tensors)
        return outputs

    def backward(context: Any, *gradients: Any) -> tuple[Any, ...]:
        return None, *context.call.backward(context, gradients)

    return function_class(package, operator, forward, backward)


_function = cache(_make_function)


def function_class(
    package: ModuleType, operator: str, forward: Callable[..., Any], backward: Callable[..., Any]
) -> Any:
    methods = {"forward": staticmethod(forward), "backward": staticmethod(backward)}
    name = f"{native.NAME}_{operator.replace('.', '_')}"
    return type(name, (package.autograd.Function,), methods)


def native_apply(torch: Any, function: Any) -> Any:
    """A function's `apply`, without the Python before it that hands it to torch.func."""
    return super(torch.autograd.Function, function).apply
