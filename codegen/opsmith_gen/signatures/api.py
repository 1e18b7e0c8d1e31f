"""A library as Python sees it. The emitters read this and decide nothing about it."""

from dataclasses import dataclass
from functools import cached_property
from hashlib import sha256
from typing import Literal, NamedTuple, TypeAlias

from .. import typetable
from ..model.library import Library, Operator
from ..model.schema import TENSOR, Argument, Constant, Fresh, Type, Value
from ..typetable.kinds import TORCH

# "self" and "hidden" parameters are not written in a call: the first is the object before the
# dot, and the second always has its default.
Passing: TypeAlias = Literal[
    "self", "positional_only", "positional", "varargs", "keyword", "hidden"
]
Role: TypeAlias = Literal[
    "function", "method", "operator", "property", "setter", "constructor", "static"
]


class Parameter(NamedTuple):
    """`argument` is what the schema says, and `slot` its index there; `out=` follows the last."""

    name: str
    passing: Passing
    argument: Argument
    slot: int
    required: bool
    choices: typetable.Choices = ()

    @property
    def takes_keyword(self) -> bool:
        return self.passing in ("positional", "keyword")

    @property
    def type(self) -> Type:
        """The type of what the caller writes, which for varargs is one item."""
        type_ = self.argument.type
        return type_.element if self.passing == "varargs" and type_.element else type_

    @property
    def expected(self) -> str:
        return typetable.expected(self.type, self.choices)

    @property
    def default(self) -> str | None:
        """The default as Python source. A constant, such as `int64`, has no module before it."""
        default = self.argument.default
        return None if self.required or default is None else source_of(default.value)

    @property
    def defaults_to_struct(self) -> bool:
        declared, default = self.type.declared, self.argument.default
        return bool(declared and declared.sort == "struct" and default and default.value)


def source_of(value: Value) -> str:
    if isinstance(value, Fresh):
        return f"{value.name}()"
    if isinstance(value, Constant):
        return value.name
    if isinstance(value, tuple):
        return f"[{', '.join(map(source_of, value))}]"
    if isinstance(value, float) and repr(value).endswith("inf"):
        return repr(value).replace("inf", "1e999")
    return ascii(value)


class ResultClass(NamedTuple):
    """The named tuple that holds an operator's named results."""

    name: str
    fields: tuple[str, ...]
    types: tuple[Type, ...]


@dataclass(frozen=True, eq=False)
class Signature:
    """One way to call one operator.

    Attributes:
        bound: Every parameter, those that the caller does not write included.
        out_name: The overload that a call with `out=` matches, if the signature has `out=`.
        in_place: The result is written to the first argument, which is returned.
    """

    operator: Operator
    bound: tuple[Parameter, ...]
    result_class: ResultClass | None = None
    out_name: str = ""
    in_place: bool = False

    @cached_property
    def parameters(self) -> tuple[Parameter, ...]:
        """The parameters that the caller writes, in order."""
        return tuple(p for p in self.bound if p.passing not in ("self", "hidden"))

    @cached_property
    def positional(self) -> tuple[Parameter, ...]:
        """Those of `parameters` that can be given by position."""
        return tuple(p for p in self.parameters if p.passing != "keyword")

    @property
    def has_self(self) -> bool:
        """Whether it has an object before the dot, which is then the first of `bound`."""
        return bool(self.bound) and self.bound[0].passing == "self"

    @property
    def has_varargs(self) -> bool:
        return any(p.passing == "varargs" for p in self.parameters)

    def is_out(self, parameter: Parameter) -> bool:
        return parameter.slot == len(self.operator.schema.arguments)

    @property
    def is_of_tensor(self) -> bool:
        """Whether the object before the dot is an own Tensor."""
        return self.has_self and self.operator.owner == TENSOR

    @property
    def iterates(self) -> bool:
        """Whether Python gets an iterator over the list that the kernel returns."""
        schema = self.operator.schema
        is_list = [result.type.name for result in schema.returns] == ["list"]
        is_native = self.has_self and not (self.is_of_tensor or self.operator.is_in_python)
        return is_native and is_list and schema.name in ("__iter__", "__reversed__")

    @property
    def returns_self(self) -> bool:
        """Whether the one result is the object before the dot."""
        schema = self.operator.schema
        if self.has_self and len(schema.returns) == 1:
            returned = schema.returned_argument(schema.returns[0])
            return self.in_place or returned == self.bound[0].argument
        return False


@dataclass(frozen=True, eq=False)
class Function:
    """Anything with a name that Python can call or read, with its overloads in the order tried.

    An "operator" is a special method that gives `NotImplemented` for types that it does not take.
    A member has the `module` of its class, which is its `owner`. A property that can be
    assigned to has a `setter`, which is not itself among the library's functions.
    """

    name: str
    role: Role
    module: str
    signatures: tuple[Signature, ...]
    setter: "Function | None" = None

    @property
    def is_member(self) -> bool:
        return self.role != "function"

    @property
    def owner(self) -> Type | None:
        return self.signatures[0].operator.owner if self.is_member else None

    @property
    def is_of_tensor(self) -> bool:
        """Whether it is a member of the library's own Tensor, which takes no other kind."""
        return self.owner == TENSOR

    @property
    def scope(self) -> str:
        """The path of its class or submodule."""
        return ".".join(filter(None, [self.module, self.owner and self.owner.name]))

    @property
    def callee(self) -> str:
        """The path by which it is called."""
        return self.scope if self.name == "__init__" and self.is_member else self.path

    @property
    def path(self) -> str:
        """The name within the package, such as `linalg.det` or `Tensor.size`."""
        return f"{self.scope}.{self.name}" if self.scope else self.name


def takes_name_of_torch(function: Function) -> bool:
    return "torch" in (function.module, function.path)


@dataclass(frozen=True)
class Api:
    """`classes` and `constants` are the names that the package exports from its `_types` module."""

    library: Library
    functions: tuple[Function, ...]
    result_classes: tuple[ResultClass, ...]
    classes: tuple[str, ...]
    constants: dict[str, str]
    pickling: tuple[Function, ...] = ()  # These members serve `pickle`, and have no name in Python.

    @cached_property
    def submodules(self) -> tuple[str, ...]:
        return tuple(sorted(self.by_module.keys() - {""}))

    @cached_property
    def by_module(self) -> dict[str, list[Function]]:
        """The functions and members of each submodule, and under "" those of the package."""
        modules: dict[str, list[Function]] = {"": []} | {
            each.module: [] for each in self.library.named
        }
        for function in self.functions:
            modules.setdefault(function.module, []).append(function)
        return modules

    @cached_property
    def members(self) -> dict[str, list[Function]]:
        """Those of each class and struct, by its name."""
        names = ["Tensor"] * self.library.has_own_tensor
        names += [each.declared.name for each in self.library.types]
        members: dict[str, list[Function]] = {name: [] for name in names}
        for function in self.functions:
            if function.owner:
                members[function.owner.name].append(function)
        return members

    @cached_property
    def returners(self) -> dict[ResultClass, list[str]]:
        """The paths of the functions that return each named tuple."""
        paths: dict[ResultClass, list[str]] = {record: [] for record in self.result_classes}
        for function in sorted(self.functions, key=lambda f: (f.name.startswith("_"), f.path)):
            for record in filter(None, {each.result_class for each in function.signatures}):
                paths[record].append(function.path)
        return paths

    @cached_property
    def result_names(self) -> frozenset[str]:
        return frozenset(record.name for record in self.result_classes)

    @cached_property
    def registers_with_torch(self) -> bool:
        """Whether it has the module `torch`. An operator or a submodule may have had the name."""
        is_taken = "torch" in self.by_module or any(map(takes_name_of_torch, self.functions))
        return TORCH in self.library.kinds and not is_taken

    @property
    def has_classes(self) -> bool:
        """Whether it has the module `_types`, which those for gradients and torch use too."""
        return bool(self.classes) or self.library.calls_through_python

    @cached_property
    def has_cuda_kernels(self) -> bool:
        return any(operator.cuda_kernel for operator in self.operators)

    @cached_property
    def has_sparse_kernels(self) -> bool:
        return any(operator.sparse_kernel and not operator.builtin for operator in self.operators)

    @cached_property
    def digest(self) -> str:
        """Of what both the stubs and the bindings depend on, so that an import can compare them."""
        operators = [
            (
                str(op.schema),
                op.module,
                op.symbol,
                sorted(op.variants),
                dict(op.choices),
                [g.dtypes for g in op.groups],
                [pattern.text for pattern in op.shapes.patterns],
                op.follows_numpy,
            )
            for op in self.operators
        ]
        types = [(each.declared, list(map(str, each.fields))) for each in self.library.types]
        constants = [(each.path, each.value) for each in self.library.constants]
        return sha256(
            repr([self.library.arrays, operators, *types, *constants]).encode()
        ).hexdigest()[:16]

    @cached_property
    def entry_points(self) -> tuple[Function, ...]:
        """The functions of the native module, and their setters."""
        return (*self.native, *(f.setter for f in self.native if f.setter))

    @cached_property
    def native(self) -> tuple[Function, ...]:
        """The functions but for the members of structs, which are written in Python."""
        functions = (f for f in self.functions if not f.signatures[0].operator.is_of_struct)
        return (*functions, *self.pickling)

    @cached_property
    def operators(self) -> tuple[Operator, ...]:
        """The operators that a call can reach."""
        return tuple({s.operator: None for f in self.entry_points for s in f.signatures})
