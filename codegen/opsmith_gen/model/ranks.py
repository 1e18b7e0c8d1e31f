"""Whether a result has dimensions, which under NumPy's conventions tells array from scalar."""

from collections.abc import Container

from ..typetable import is_int
from .library import Operator
from .rules import Apply, Expression, Variable


def has_dimensions(operator: Operator, result: int, are_none: Container[str] = ()) -> bool | None:
    """Whether a result has any, if these arguments are None. None if that depends on the call."""
    rule = operator.rules_by_result.get(result)

    def has(tensor: Expression) -> bool | None:
        pattern = operator.shapes.pattern_of(tensor.name) if isinstance(tensor, Variable) else None
        return pattern and (bool(pattern.sizes) or (None if pattern.has_batch else False))

    match rule and rule.shape:
        case Apply("like" | "broadcast", tensors):
            found = set(map(has, tensors))
            return True in found or (None if None in found else False)
        case Apply("reduce", (tensor, _, True)):
            return has(tensor)
        case Apply("reduce", (Variable(name), dims, False)):
            pattern = operator.shapes.pattern_of(name)
            if dims is None or (isinstance(dims, Variable) and dims.name in are_none):
                return False
            is_one = not isinstance(dims, Variable) or is_int(
                operator.schema.argument(dims.name).type
            )
            if pattern and is_one and (pattern.sizes[1:] or not pattern.has_batch):
                return len(pattern.sizes) > 1
        case Apply("resize", _):
            return True
        case Apply("sizes", sizes):
            return any(_is_one_size(operator, size) for size in sizes) or (None if sizes else False)
    return None


def _is_one_size(operator: Operator, size: Expression) -> bool:
    if isinstance(size, Variable):
        return is_int(operator.schema.argument(size.name).type.required)
    return not (isinstance(size, Apply) and size.function in ("shape", "slice"))
