"""Which calls JAX and Dask can make. They run the kernel later, into results that they allocate."""

from dataclasses import replace

from ..model.rules import Apply
from ..model.schema import Type
from ..typetable.types import TENSOR_LIKE
from .api import Parameter, Signature
from .cases import retyped


def obstacle(signature: Signature) -> str:
    """Why no call of the signature can have such arrays, or nothing."""
    operator, schema = signature.operator, signature.operator.schema
    if operator.is_in_python and not signature.in_place and not schema.writes_arrays:
        return ""
    written = {
        slot
        for slot, each in enumerate(schema.arguments)
        if each.mutable and each.type.row.is_array
    }
    if signature.in_place or written - set(operator.accumulators.values()):
        return "it writes to an array, and these cannot change"
    if not schema.makes_arrays:
        return ""
    if operator.has_objects:
        return "it uses an object of one of the library's classes"
    if operator.returned or len(operator.rules_by_result) != len(schema.returns):
        return "only its kernel can tell what a result will be"
    sizes = (size for rule in operator.rules_by_result.values() for size in rule.dynamic_sizes)
    if any(isinstance(size, Apply) and size.function == "dynamic" for size in sizes):
        return "the size of a result depends on the values"
    for type_ in (argument.type for argument in schema.arguments):
        is_plain = type_.row.torch or type_.base in ("None", "TensorOrScalar", TENSOR_LIKE.name)
        if not is_plain or type_.base == "Device":
            return f"it takes a {type_.base}"
    return ""


def without_targets(signature: Signature) -> Signature:
    """With None as the type of `out` and of each accumulator."""
    operator = signature.operator

    def changed(parameter: Parameter) -> Parameter:
        is_target = signature.is_out(parameter) or parameter.slot in operator.accumulators.values()
        return retyped(parameter, Type("None")) if is_target else parameter

    return replace(signature, bound=tuple(map(changed, signature.bound)))
