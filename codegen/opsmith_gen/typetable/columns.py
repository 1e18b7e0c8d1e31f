"""What the generator knows about one schema type."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from . import defaults
from .defaults import Value
from .definition import Definition
from .samples import Sample


class Shorthand(NamedTuple):
    """A word that pages use for a type, and explain once, though the package has no such name."""

    name: str
    text: str


@dataclass(frozen=True, eq=False, kw_only=True)
class Row:
    """One schema type. In an annotation, `{tensor}` stands for the kind of array at hand.

    Attributes:
        annotation: That of a parameter. Empty if only results have this type.
        result_annotation: That of a result. Empty if only parameters have this type.
        run_time_annotation: What a result is, where only a value decides and `result_annotation`
            has `Any`. A checker would hold each use of a union against every member.
        expected: What an error message and a page call it.
        atoms: The disjoint sets of Python values that make up `annotation`. They order overloads.
        imports: The module of each name in the annotations that not every stub knows.
        definition: A private name in the annotations.
        shorthand: The page's entry for a word of `expected`.
        spellings: What a page writes for a part of `expected` or `result_annotation`.
        class_name: The class that a library with this type exports.
        members: The members of that class, if it is an enumeration, in the order of their C values.

        cpp: The C++ type of a kernel's parameter.
        cpp_result: The C++ type that a kernel returns, where it is not `cpp`.
        converter: The C++ symbol of the parser's `Type` object. `x_type` is defined in
            `csrc/kit/types/x.cpp`.
        code: How a value is handed to a back end. Empty if it cannot be.
        by_reference: The kernel takes `cpp` by const reference, as it does a handle.
        is_handle: The kernel gets an `opsmith::Tensor`, which it could keep.
        reads_any_array: It takes arrays of kinds that the library does not list.
        torch: Its name in torch's schemas. Empty if torch has none. Otherwise its values need a
            row in `kit/torch/conversions.py`.

        is_declarable: Otherwise no schema names it, and only a signature has it.
        is_array: Its values are arrays of the kind that the call was given.
        becomes_tensor: A kernel gets a tensor, though the value need not be such an array.
        is_differentiable: A value may be a tensor that requires grad.
        can_be_saved: A derivative can use it.
        needs_own_tensor: Only a library with a Tensor class can have it.
        is_python_only: A kernel in C++ can neither take nor return it.
        is_passed_to_python: A kernel in Python can take it, also as an optional or in a list.
        stands_alone: No `?` or `[]` can follow it in a parameter.
        primitive: The one Python class that it is, for a bool, an int, a float or a str.
        default: Checks and converts a default that is neither None nor one of `members`.
        may_default_to_none: It needs no `?` for that.

        samples: Values for `verify` and `diff`, the plainest first, besides the common ones of
            `atoms`. It takes two to show that parameters have changed places.
        item: If it takes nested sequences, the schema type of their plainest items.
        text_pattern: If it takes only some strings, a regular expression for those.
    """

    annotation: str = ""
    result_annotation: str = ""
    run_time_annotation: str = ""
    expected: str = ""
    atoms: frozenset[str] = frozenset()
    imports: Mapping[str, str] = field(default_factory=dict)
    definition: Definition | None = None
    shorthand: Shorthand | None = None
    spellings: Mapping[str, str] = field(default_factory=dict)
    class_name: str = ""
    members: Collection[str] = ()

    cpp: str = ""
    cpp_result: str = ""
    converter: str = ""
    code: str = ""
    by_reference: bool = False
    is_handle: bool = False
    reads_any_array: bool = False
    torch: str = ""

    is_declarable: bool = True
    is_array: bool = False
    becomes_tensor: bool = False
    is_differentiable: bool = False
    can_be_saved: bool = True
    needs_own_tensor: bool = False
    is_python_only: bool = False
    is_passed_to_python: bool = False
    stands_alone: bool = False
    primitive: type | None = None
    default: Callable[[Value], Value] = defaults.refuse
    may_default_to_none: bool = False

    samples: tuple[Sample, ...] = ()
    item: str = ""
    text_pattern: str = ""
