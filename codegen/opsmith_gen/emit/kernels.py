"""The C++ side of an operator: its kernel's declaration, and the code that calls the kernel."""

import re
from collections.abc import Sequence
from functools import cached_property
from itertools import product
from typing import NamedTuple

from .. import typetable
from ..model.library import Operator
from ..model.schema import Argument
from ..names import unused
from ..typetable.dtypes import DTYPES
from .enums import Enum
from .rules import RuleCode


class Operand(NamedTuple):
    """A parameter of a kernel: `type` is what the call's slot is read as."""

    name: str
    type: str
    slot: int

    @property
    def declared(self) -> str:
        is_handle = self.type in ("opsmith::Tensor", "std::optional<opsmith::Tensor>")
        return f"const {self.type}&" if is_handle or self.type == "opsmith::Shape" else self.type

    @property
    def read(self) -> str:
        return f"call.get<{re.sub('(?<!::)opsmith::', '', self.type)}>({self.slot})"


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
        self.namespace = "opsmith::own" if operator.builtin else library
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
        return bool(self.operator.groups or self._rules) or self._writes or may_copy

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
            "i" if enum else typetable.ROWS[a.type.base].code
            for a, enum in zip(arguments, is_enum, strict=True)
        )
        return "".join([*codes, *("T" if rule else "-" for rule in self.operator.rules)])

    @property
    def boxed_operands(self) -> list[Operand]:
        """The operands at their places in a back end's call, where outputs follow the arguments."""
        places = {
            self._output_slot(index): len(self._schema.arguments) + n
            for n, index in enumerate(self._rules)
        }
        return [o._replace(slot=places.get(o.slot, o.slot)) for o in self.operands]

    @property
    def converts_arrays(self) -> bool:
        """Whether an argument that is no tensor may have to become one."""
        return any(a.type.row.becomes_tensor for a in self._schema.arguments)

    @property
    def sees_only_views(self) -> bool:
        has_view = any(rule.strides for rule in self._rules.values())
        handles = [operand for operand in self.operands if "opsmith::Tensor" in operand.type]
        return not (handles or self.rules.functions or self.operator.is_in_python or has_view)

    @property
    def _writes(self) -> bool:
        return any(argument.mutable for argument in self._schema.arguments)

    @property
    def uses_complex(self) -> bool:
        types = [*(o.type for o in self.operands), *(i.arguments for i in self.instances)]
        return any("std::complex" in type_ for type_ in types)

    @cached_property
    def instances(self) -> list[Instance]:
        """In the order in which `Call::start_kernel` counts them."""
        groups = [self.operator.groups[index].dtypes for index in self._open_groups]
        choices = [[dtype.cpp for dtype in DTYPES.values() if dtype.name in g] for g in groups]
        return [
            Instance(", ".join(types), tuple(operand.declared for operand in self._operands(types)))
            for types in product(*choices)
        ]

    @property
    def return_type(self) -> str:
        types = [
            typetable.cpp_result_type(result.type)
            for result, slot in zip(self._schema.returns, self.result_slots, strict=True)
            if slot is None
        ]
        if len(types) > 1:
            return f"std::tuple<{', '.join(types)}>"
        return types[0] if types else "void"

    @property
    def sparse_return_type(self) -> str:
        return typetable.cpp_result_type(self._schema.returns[0].type)

    @property
    def result_slots(self) -> list[int | None]:
        """For each result, the slot that holds it, or None if the kernel returns it."""
        slots: list[int | None] = []
        for index, result in enumerate(self._schema.returns):
            if argument := self._schema.returned_argument(result):
                slots.append(self._schema.index(argument.name))
            else:
                slots.append(self._output_slot(index) if index in self._rules else None)
        return slots

    @property
    def possible_slots(self) -> list[int | None]:
        """For each result, the slot of the argument that it may be."""
        arguments = map(self._schema.possible_argument, self._schema.returns)
        return [self._schema.index(argument.name) if argument else None for argument in arguments]

    @property
    def python_arguments(self) -> list[str]:
        """What a kernel in Python is passed."""
        arguments = self._schema.arguments
        return [
            f"call.slot({o.slot})"
            if arguments[o.slot].type.base in ("Tensor", "object", "Hook")
            else o.read
            for o in self.untyped_operands
        ]

    def _operands(self, types: Sequence[str]) -> list[Operand]:
        elements = [DTYPES[group.dtypes[0]].cpp for group in self.operator.groups]
        for index, type_ in zip(self._open_groups, types, strict=True):
            elements[index] = type_
        # Only a Tensor can make another over the same memory.
        viewed = [self._schema.viewed_argument(result) for result in self._schema.returns]
        viewed += map(self._schema.possible_argument, self._schema.returns)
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
            numbered = f"result{index if len(self._schema.returns) > 1 else ''}"
            name = self._schema.returns[index].name or numbered
            operands.append(Operand(name, type_, self._output_slot(index)))
        return operands

    def _operand(self, slot: int, argument: Argument, element: str | None) -> Operand:
        base = ""
        if element:
            base = f"opsmith::View<{'' if argument.mutable else 'const '}{element}>"
        elif enum := self._enums.get((self.operator, argument.name)):
            base = f"::{self.namespace}::{enum.name}"
        return Operand(argument.name, typetable.cpp_type(argument.type, base), slot)

    def _output_slot(self, result: int) -> int:
        return len(self._schema.arguments) + 1 + result
