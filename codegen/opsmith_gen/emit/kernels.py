"""The C++ side of an operator: its kernel's declaration, and the code that calls the kernel."""

import re
from collections.abc import Sequence
from functools import cached_property
from itertools import product
from typing import NamedTuple

from .. import typetable
from ..model.library import Operator
from ..model.schema import Argument, Type
from ..names import cpp_namespace, unused
from ..typetable.dtypes import DTYPES, Category
from .declared import in_namespace
from .enums import Enum
from .rules import RuleCode


class Operand(NamedTuple):
    """A parameter of a kernel: `type` is what the frame's slot is read as.

    With `is_handle` it holds `opsmith::Tensor`s, which the kernel could keep.
    """

    name: str
    type: str
    slot: int
    is_handle: bool = False
    by_reference: bool = False

    @property
    def _is_object(self) -> bool:
        return self.by_reference and self.type.endswith("*")

    @property
    def declared(self) -> str:
        if self._is_object:
            return f"{self.type[:-1]}&"
        return f"const {self.type}&" if self.by_reference else self.type

    @property
    def read(self) -> str:
        return (
            "*" * self._is_object
            + f"frame.get<{re.sub('(?<!::)opsmith::', '', self.type)}>({self.slot})"
        )


def _by_reference(type_: Type) -> bool:
    return not type_.element and type_.row.by_reference


class Instance(NamedTuple):
    """A kernel template at one combination of dtypes."""

    arguments: str
    parameters: tuple[str, ...]


class Kernel:
    """What the templates need to declare and to call an operator's kernel."""

    def __init__(
        self,
        operator: Operator,
        library: str,
        enums: dict[tuple[Operator, str], Enum],
        *,
        on_cuda: bool = False,
    ) -> None:
        self.operator = operator
        self.name = operator.cuda_kernel if on_cuda else operator.kernel
        self.namespace = "opsmith::own" if operator.builtin else cpp_namespace(library)
        self._on_cuda = on_cuda
        self._schema = operator.schema
        self._enums = enums
        self._rules = operator.rules_by_result
        self._open_groups = [i for i, group in enumerate(operator.groups) if len(group.dtypes) > 1]
        self.type_parameters = [
            unused(f"T{n + 1 if n else ''}", [str(self.name)])
            for n in range(len(self._open_groups))
        ]
        self.operands = self._operands(self.type_parameters)
        self.untyped_operands = [
            self._operand(slot, argument, None)
            for slot, argument in enumerate(self._schema.arguments)
            if argument.type.name != "None"
        ]
        reads = {operand.name: operand.read for operand in self.untyped_operands}
        self.rules = RuleCode(operator, self.namespace, reads)

    @property
    def computes(self) -> bool:
        """Whether the kernel works on elements, as opposed to describing or viewing them."""
        may_copy = any(map(self._schema.possible_argument, self._schema.returns))
        may_copy = may_copy or "CUDA" in self.operator.kernels
        return self._has_checks or self._writes or may_copy

    @property
    def infers(self) -> bool:
        """Whether there is an `infer`. A back end is given the results that the CPU's described."""
        return self._has_checks and not self._on_cuda

    @property
    def _has_checks(self) -> bool:
        return bool(self.operator.groups or self._rules or self.operator.shapes.patterns)

    @property
    def follows_numpy(self) -> bool:
        return self.operator.follows_numpy and not self.operator.is_in_python

    @property
    def casts(self) -> list[tuple[str, str]]:
        """For each group, its slots and its dtypes as declared, if a call may need casts."""
        return [
            (
                ", ".join(str(self._schema.index(name)) for name in group.members),
                ", ".join(f"DType::{DTYPES[name].enumerator}" for name in group.dtypes),
            )
            for group in (self.operator.groups if self.follows_numpy and self.infers else ())
        ]

    @property
    def runs(self) -> bool:
        return bool(self.name) and not self.operator.is_in_python

    @property
    def runs_sparse(self) -> bool:
        return self.operator.has_second_kernel and not self._on_cuda

    @property
    def parts(self) -> set[str]:
        """The files of the kit that its calls need."""
        if self.operator.is_in_python:
            return {"bind/python_kernels"}
        parts = {"kinds/numpy_conventions"} if self.follows_numpy else set()
        parts |= {"declared/loans"} if self._schema.lenders else set()
        return parts | self.rules.parts | {"bind/compute"} if self.computes else parts

    @property
    def masks(self) -> list[int]:
        """For each group, a bit for every dtype that it takes."""
        codes = list(DTYPES)
        return [sum(1 << codes.index(name) for name in g.dtypes) for g in self.operator.groups]

    @property
    def members(self) -> list[str]:
        """The slot and the group of each argument that is in one, as C++."""
        groups = (self.operator.group_of(argument.name) for argument in self._schema.arguments)
        return [f"{{{slot}, {group}}}" for slot, group in enumerate(groups) if group is not None]

    @property
    def is_for_one_device(self) -> bool:
        """Whether each device needs a kernel of its own."""
        return not self.operator.kernels.keys() & {"any", "Python"}

    @property
    def shares_a_device(self) -> bool:
        return bool(self._rules) or self.is_for_one_device

    @property
    def codes(self) -> str | None:
        """The code of each argument and output, if a back end can run the operator."""
        if not (self.is_for_one_device and self.operator.suits_back_ends):
            return None
        arguments = self._schema.arguments
        is_enum = [(self.operator, argument.name) in self._enums for argument in arguments]
        codes = (
            "i" if enum else a.type.row.code for a, enum in zip(arguments, is_enum, strict=True)
        )
        return "".join([*codes, *("T" if rule else "-" for rule in self.operator.rules)])

    @property
    def converts_arrays(self) -> bool:
        """Whether an argument that is no tensor may have to become one."""
        converts = any(a.type.row.becomes_tensor for a in self._schema.arguments)
        return converts and not self.operator.is_in_python

    @property
    def sees_only_views(self) -> bool:
        has_view = any(rule.strides for rule in self._rules.values())
        handles = any(operand.is_handle for operand in self.operands)
        return not (handles or self.rules.functions or self.operator.is_in_python or has_view)

    @property
    def _writes(self) -> bool:
        return self._schema.writes_arrays

    @property
    def uses_complex(self) -> bool:
        names = {name for group in self.operator.groups for name in group.dtypes}
        names |= {r.dtype.names[0] for r in self._rules.values() if r.dtype.kind == "fixed"}
        return any(DTYPES[name].category is Category.COMPLEX for name in names)

    @cached_property
    def instances(self) -> list[Instance]:
        """In the order in which `Frame::instance` counts them."""
        groups = [self.operator.groups[index].dtypes for index in self._open_groups]
        choices = [[dtype.cpp for dtype in DTYPES.values() if dtype.name in g] for g in groups]
        return [
            Instance(", ".join(types), tuple(operand.declared for operand in self._operands(types)))
            for types in product(*choices)
        ]

    @property
    def return_type(self) -> str:
        results = (self._schema.returns[index].type for index in self.operator.returned)
        types = [in_namespace(typetable.cpp_result_type(each), self.namespace) for each in results]
        if len(types) > 1:
            return f"std::tuple<{', '.join(types)}>"
        return types[0] if types else "void"

    @property
    def sparse_return_type(self) -> str:
        return in_namespace(typetable.cpp_result_type(self._schema.returns[0].type), self.namespace)

    def _operands(self, types: Sequence[str]) -> list[Operand]:
        elements = [DTYPES[group.dtypes[0]].cpp for group in self.operator.groups]
        for index, type_ in zip(self._open_groups, types, strict=True):
            elements[index] = type_
        # Only a Tensor can make another over the same memory.
        viewed = [self._schema.viewed_argument(result) for result in self._schema.returns]
        viewed += map(self._schema.possible_argument, self._schema.returns)
        # And only a Tensor can be kept.
        if self.operator.has_objects:
            viewed += [a for a in self._schema.arguments if a.alias and a.alias.after]
        operands = []
        for slot, argument in enumerate(self._schema.arguments):
            group = None if argument in viewed else self.operator.group_of(argument.name)
            if argument.type.name != "None":
                operands.append(
                    self._operand(slot, argument, None if group is None else elements[group])
                )
        for index, rule in self._rules.items():
            group = self.operator.group_of_result(rule.dtype)
            element = None if group is None else elements[group]
            if rule.dtype.kind == "fixed":
                element = DTYPES[rule.dtype.names[0]].cpp
            type_ = f"opsmith::View<{element}>" if element else "opsmith::Tensor"
            if rule.dynamic_sizes:
                type_ = f"opsmith::Output<{element or type_}>"
            type_ = f"std::optional<{type_}>" if rule.condition else type_
            by_reference = not (element or rule.dynamic_sizes)
            numbered = f"result{index if len(self._schema.returns) > 1 else ''}"
            name = self._schema.returns[index].name or numbered
            slot = len(self._schema.arguments) + 1 + index
            operands.append(Operand(name, type_, slot, not element, by_reference))
        return operands

    def _operand(self, slot: int, argument: Argument, element: str | None) -> Operand:
        base = ""
        if element:
            base = f"opsmith::View<{'' if argument.mutable else 'const '}{element}>"
        elif enum := self._enums.get((self.operator, argument.name)):
            base = f"::{self.namespace}::{enum.name}"
        elif argument.type.holds_objects:
            base = f"{'' if argument.mutable else 'const '}{argument.type.row.cpp}*"
        type_ = argument.type
        is_handle = not base and type_.row.is_handle
        by_reference = not type_.required.element if is_handle else _by_reference(type_)
        return Operand(
            argument.name,
            in_namespace(typetable.cpp_type(type_, base), self.namespace),
            slot,
            is_handle,
            by_reference,
        )
