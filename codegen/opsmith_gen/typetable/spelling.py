"""How Python and C++ spell a type, with its lists and optionals."""

from functools import cache
from typing import TypeAlias

from .types import Type, refuses_other_sequences, repeats_one_int

Choices: TypeAlias = tuple[str | bool, ...]


@cache
def annotation(type_: Type, choices: Choices = (), tensor: str = "Tensor") -> str:
    """The annotation of a parameter: all that the parser takes for it."""
    base = _literal(choices) if choices else type_.row.annotation.format(tensor=tensor)
    return _contained(type_, base, names_each_list=not choices)


@cache
def expected(type_: Type, choices: Choices = ()) -> str:
    """The short form of `annotation`, for error messages and pages."""
    base = _literal(choices) if choices else type_.row.expected
    return _contained(type_, base, names_each_list=False)


def _contained(type_: Type, base: str, *, names_each_list: bool) -> str:
    """`base` within the type's lists and optionals."""
    if type_.element is None:
        return base
    element = _contained(type_.element, base, names_each_list=names_each_list)
    if type_.is_optional:
        return f"{element} | None"
    if type_.name == "tuple":
        return f"tuple[{', '.join([element] * (type_.size or 0))}]"
    if refuses_other_sequences(type_):
        # A list is invariant, so a checker needs a list of each member of a union named too.
        members = element.split(" | ") if names_each_list else []
        lists = [f"list[{member}]" for member in dict.fromkeys([element, *members])]
        return " | ".join([*lists, f"tuple[{element}, ...]"])
    return f"Sequence[{element}] | {element}" if repeats_one_int(type_) else f"Sequence[{element}]"


@cache
def result_annotation(type_: Type, tensor: str = "Tensor", *, at_run_time: bool = False) -> str:
    if type_.element is None:
        row = type_.row
        pattern = (at_run_time and row.run_time_annotation) or row.result_annotation
        return pattern.format(tensor=tensor)
    element = result_annotation(type_.element, tensor, at_run_time=at_run_time)
    return f"{element} | None" if type_.is_optional else f"tuple[{element}, ...]"


def cpp_type(type_: Type, base: str = "") -> str:
    """The C++ type of a kernel's parameter. `base` replaces the innermost type."""
    if type_.element is None:
        return base or type_.row.cpp
    element = cpp_type(type_.element, base)
    # An object is a pointer, which is its own optional.
    if element.endswith("*"):
        return element if type_.is_optional else f"std::span<{element} const>"
    return f"std::optional<{element}>" if type_.is_optional else f"std::span<const {element}>"


def cpp_result_type(type_: Type) -> str:
    if type_.element is None:
        return type_.row.cpp_result or type_.row.cpp
    element = cpp_result_type(type_.element)
    if type_.is_optional and type_.holds_objects and not type_.element.element:
        return element
    return f"std::optional<{element}>" if type_.is_optional else f"std::vector<{element}>"


@cache
def converter(type_: Type, base: str = "") -> str:
    """The C++ expression for the parser's `Type` object. `base` replaces the innermost one."""
    if type_.element is None:
        return base or type_.row.converter
    element = converter(type_.element, base)
    if type_.is_optional:
        return f"optional_of<{element}>"
    if type_.name == "tuple":
        return f"tuple_of<{element}, {type_.size}>"
    if refuses_other_sequences(type_):
        return f"list_or_tuple_of<{element}>"
    if repeats_one_int(type_):
        return f"repeated<{element}, {type_.size}>"
    return f"sequence_of<{element}>"


def _literal(choices: Choices) -> str:
    return f"Literal[{', '.join(map(ascii, choices))}]"
