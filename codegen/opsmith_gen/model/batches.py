"""Whether an operator computes each item of its batch apart, as `vmap` and Dask need to know."""

from .library import Operator
from .rules import Apply, Expression, Rule, Variable

# Such a parameter could name a dimension of the batch.
_DIMENSIONS = frozenset({"axes", "axis", "dim", "dims"})


def maps_batches(operator: Operator) -> bool:
    schema = operator.schema
    if schema.writes_arrays or operator.has_dynamic_sizes or operator.returned:
        return False
    if not operator.shapes.batched or _DIMENSIONS & {each.name for each in schema.arguments}:
        return False
    return bool(operator.rules) and all(r and _keeps_batch(operator, r) for r in operator.rules)


def _keeps_batch(operator: Operator, rule: Rule) -> bool:
    cores = {pattern.argument: len(pattern.sizes) for pattern in operator.shapes.batched}
    named = [origin.value for origin in operator.shapes.origins]

    def is_same_for_each_item(size: object) -> bool:
        if isinstance(size, Apply) and size not in named:
            return all(map(is_same_for_each_item, size.operands))
        return not (isinstance(size, Variable) and size.name in cores)

    match rule.shape:
        case Apply("like", (Variable(name),)) if name in cores:
            rest: tuple[Expression, ...] = ()
        case Apply("broadcast", tensors):
            ndims = {
                cores.get(each.name) if isinstance(each, Variable) else None for each in tensors
            }
            return len(ndims) == 1 and None not in ndims and is_same_for_each_item(rule.fill)
        case Apply("sizes", (Apply("shape", (Variable(name),)), *_)) if name in cores:
            rest = rule.shape.operands[1:]
        case Apply(
            "sizes", (Apply("slice", (Apply("shape", (Variable(name),)), None, int(end))), *_)
        ):
            if not 0 < -end <= cores.get(name, 0):
                return False
            rest = rule.shape.operands[1:]
        case _:
            return False
    return all(map(is_same_for_each_item, (*rest, rule.fill)))
