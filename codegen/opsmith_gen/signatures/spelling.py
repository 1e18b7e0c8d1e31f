"""A signature as Python source."""

from .api import Function, Signature
from .typed import plain_result


def parameter_list(
    signature: Signature, annotations: list[str], defaults: list[str | None]
) -> list[str]:
    """The parts between a signature's parentheses, after any `self`. An annotation may be empty."""
    parts = []
    previous = "positional"
    for parameter, annotation, default in zip(
        signature.parameters, annotations, defaults, strict=True
    ):
        if previous == "positional_only" and parameter.passing != previous:
            parts.append("/")
        if parameter.passing == "keyword" and previous not in ("keyword", "varargs"):
            parts.append("*")
        star = "*" if parameter.passing == "varargs" else ""
        name = f"{star}{parameter.name}{annotation and f': {annotation}'}"
        parts.append(f"{name}{' = ' if annotation else '='}{default}" if default else name)
        previous = parameter.passing
    return [*parts, "/"] if previous == "positional_only" else parts


def synopsis(function: Function, signature: Signature) -> str:
    """A signature in one line, with the short names of its types."""
    parameters = signature.parameters
    parts = parameter_list(
        signature, [p.expected for p in parameters], [p.default for p in parameters]
    )
    if function.role == "constructor":
        return f"{function.owner}({', '.join(parts)})"
    return f"{function.name}({', '.join(parts)}) -> {plain_result(signature)}"
