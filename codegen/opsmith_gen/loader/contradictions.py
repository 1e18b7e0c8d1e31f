"""Finds the rules that no call could satisfy, given `shapes`."""

from collections.abc import Iterator

from ..model.library import Operator
from ..model.rules import Apply, Expression, Variable, parts_of
from ..model.shapes import Pattern, Shapes


def contradictions(operator: Operator) -> Iterator[str]:
    shapes = operator.shapes
    for index, rule in operator.rules_by_result.items():
        if not isinstance(rule.shape, Apply):
            continue
        for part in parts_of(rule.shape):
            yield from _within(part, shapes)
        slot = 0 if operator.has_in_place_form else operator.accumulators.get(index)
        arguments = operator.schema.arguments
        target = shapes.pattern_of(arguments[slot].name) if slot is not None and arguments else None
        if target and (result := _as_pattern(rule.shape, shapes)) and _clash(target, result):
            yield f"the result goes to `{target.argument}`, which has the shape {target.text}"


def _within(part: Expression, shapes: Shapes) -> Iterator[str]:
    match part:
        case Apply("item", (Apply("shape", (Variable(name),)), int(dim))) | Apply(
            "reduce" | "resize", (Variable(name), int(dim), _)
        ):
            pattern = shapes.pattern_of(name)
            if pattern and not pattern.has_batch and pattern.sizes:
                count = len(pattern.sizes)
                if not -count <= dim < count:
                    yield f"`{name}` has the shape {pattern.text}, and so no dimension {dim}"
        case Apply("broadcast", tensors):
            found = (shapes.pattern_of(each.name) for each in tensors if isinstance(each, Variable))
            patterns = list(filter(None, found))
            for index, first in enumerate(patterns):
                for second in patterns[index + 1 :]:
                    if any(1 not in pair for pair in _unequal(first, second)):
                        yield f"the shapes {first.text} and {second.text} never broadcast"


def _as_pattern(shape: Apply, shapes: Shapes) -> Pattern | None:
    match shape:
        case Apply("like", (Variable(name),)):
            return shapes.pattern_of(name)
        case Apply("sizes", items):
            is_many = [isinstance(e, Apply) and e.function in ("shape", "slice") for e in items]
            if not any(is_many[1:]) and not any(isinstance(e, Variable) for e in items):
                return Pattern("", any(is_many), items[any(is_many) :], "")
    return None


def _clash(first: Pattern, second: Pattern) -> bool:
    shorter, longer = sorted((first, second), key=lambda pattern: len(pattern.sizes))
    is_too_short = len(shorter.sizes) < len(longer.sizes) and not shorter.has_batch
    return is_too_short or bool(_unequal(first, second))


def _unequal(first: Pattern, second: Pattern) -> list[tuple[int, int]]:
    """The pairs of different numbers that stand at one place, counted from the end."""
    pairs = zip(reversed(first.sizes), reversed(second.sizes), strict=False)
    return [(a, b) for a, b in pairs if isinstance(a, int) and isinstance(b, int) and a != b]
