"""A library and its operators."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from ..diagnostics import Location
from ..typetable import is_bool
from ..typetable.declared import Declared
from ..typetable.dtypes import DEFAULT_DTYPE, DTYPES, NUMPY_DEFAULT_DTYPE, dtype_sets
from ..typetable.kinds import KINDS, NUMPY, OWN, ArrayKind
from .declared import NamedValue, OwnType
from .derivatives import Derivative, Formula
from .doc import Doc
from .rules import DTypeRule, Rule
from .schema import TENSOR, Constant, Schema, Type
from .shapes import Shapes

VARIANTS = (
    *("function", "method", "property", "setter", "constructor", "static"),
    *("out", "inplace", "inplace_function"),
)
AUTOCASTS = ("float32", "lower", "promote")
CONVENTIONS = ("strict", "numpy")
MEMBER_VARIANTS = frozenset({"method", "property", "setter", "constructor", "static"})
# The pair of members by which the objects of a class are pickled and copied.
PICKLING = ("__getstate__", "__setstate__")

# The stem of the special method for each operator symbol, by the number of operands.
BINARY_OPERATORS = {
    "+": "add",
    "-": "sub",
    "*": "mul",
    "/": "truediv",
    "//": "floordiv",
    "%": "mod",
    "**": "pow",
    "@": "matmul",
    "&": "and",
    "|": "or",
    "^": "xor",
    "<<": "lshift",
    ">>": "rshift",
}
COMPARISONS = {"==": "eq", "!=": "ne", "<": "lt", "<=": "le", ">": "gt", ">=": "ge"}
UNARY_OPERATORS = {"-": "neg", "+": "pos", "~": "invert", "abs": "abs"}


@dataclass(frozen=True)
class DTypeGroup:
    """Tensors that share one of `dtypes`.

    A group without members has the dtype that `source` gives, which the kernel computes in.
    """

    members: tuple[str, ...]
    dtypes: tuple[str, ...]
    source: DTypeRule | None = None


@dataclass(frozen=True, eq=False)
class Operator:
    """One entry of a declaration file: one overload.

    `rules` is empty or has an item for each result, which is None where generated code allocates
    nothing. `kernels` maps "CPU", "CUDA" or "any" to a C++ name, or "Python" to a function of the
    package; a foreign entry has none. `sparse_kernel` gets the calls that hold a sparse tensor,
    and `layouts` is empty unless some are refused.
    With a `formula`, that function is generated.
    A `builtin` is a member that every library's own Tensor class has. `owner` is the class whose
    member or Python operator it is. `choice_types` has the enum that a parameter's choices name.
    """

    schema: Schema
    location: Location
    family: str
    foreign: bool = False
    builtin: bool = False
    variants: frozenset[str] = frozenset({"function"})
    module: str = ""
    groups: tuple[DTypeGroup, ...] = ()
    rules: tuple[Rule | None, ...] = ()
    kernels: Mapping[str, str] = field(default_factory=dict)
    choices: Mapping[str, tuple[str | bool, ...]] = field(default_factory=dict)
    symbol: str = ""
    doc: Doc | None = None
    deprecated: str = ""
    derivatives: tuple[Derivative, ...] = ()
    formula: Formula | None = None
    sparse_kernel: str = ""
    layouts: tuple[str, ...] = ()
    shapes: Shapes = field(default_factory=Shapes)
    follows_numpy: bool = False
    autocast: str = ""
    added: str = ""
    changed: tuple[tuple[str, str], ...] = ()
    owner: Type | None = None
    choice_types: Mapping[str, Type] = field(default_factory=dict)

    @property
    def is_of_struct(self) -> bool:
        """Whether it stands for a struct's constructor or field, which have no kernel."""
        return bool(self.owner and self.owner.declared and not self.owner.holds_objects)

    @property
    def is_pickling(self) -> bool:
        return bool(self.owner and self.owner.holds_objects) and self.schema.name in PICKLING

    @property
    def has_objects(self) -> bool:
        return any(part.type.holds_objects for part in self.schema.parts)

    @property
    def differentiable(self) -> tuple[str, ...]:
        """The arguments that a gradient reaches."""
        return tuple(name for each in self.derivatives if each.source for name in each.inputs)

    @property
    def leaf_slot(self) -> int | None:
        """The argument that makes the one result require grad, if there is such."""
        schema = self.schema
        gives_one = [result.type for result in schema.returns] == [TENSOR]
        for slot, argument in enumerate(schema.arguments if gives_one else ()):
            if argument.name == "requires_grad" and is_bool(argument.type):
                return None if self.is_in_python else slot
        return None

    @property
    def kernel(self) -> str | None:
        """The kernel that a call on the CPU runs."""
        return self.kernels.get("CPU") or self.kernels.get("any") or self.kernels.get("Python")

    @property
    def cuda_kernel(self) -> str | None:
        """Such a kernel may return plain values, but no tensor that it has made itself."""
        returned = [self.schema.returns[index].type for index in self.returned]
        types = [*returned, *(argument.type for argument in self.schema.arguments)]
        suits = all(each.row.code or each.declared for each in types)
        suits = suits and not any(each.row.is_handle for each in returned)
        return self.kernels.get("CUDA") if suits else None

    @property
    def suits_back_ends(self) -> bool:
        """Whether the kernel only fills tensors, which is all that the C table provides for."""
        are_plain = all(argument.type.row.code for argument in self.schema.arguments)
        return are_plain and not (self.returned or self.has_dynamic_sizes)

    @property
    def returned(self) -> list[int]:
        """The results that the kernel returns: those that have no rule, and are no argument."""
        return [
            index
            for index, result in enumerate(self.schema.returns)
            if index not in self.rules_by_result and not self.schema.returned_argument(result)
        ]

    @property
    def has_dynamic_sizes(self) -> bool:
        return any(rule and rule.dynamic_sizes for rule in self.rules)

    @property
    def accumulators(self) -> dict[int, int]:
        """By result, the slot of the optional argument that is that result where it is given."""
        found = enumerate(map(self.schema.accumulator, self.schema.returns))
        return {index: self.schema.index(argument.name) for index, argument in found if argument}

    @property
    def named_dtypes(self) -> set[str]:
        """Those that its groups, rules and defaults name."""
        names = {name for group in self.groups for name in group.dtypes}
        for rule in (*(r.dtype for r in self.rules if r), *(g.source for g in self.groups)):
            while rule and rule.fallback:
                rule = rule.fallback
            names |= set(rule.names if rule and rule.kind == "fixed" else ())
        defaults = (
            a.default.text for a in self.schema.arguments if a.default and a.type.row.members
        )
        return names | (DTYPES.keys() & set(defaults))

    def default_dtype(self, kind: ArrayKind) -> str:
        return NUMPY_DEFAULT_DTYPE if self.follows_numpy and kind is NUMPY else DEFAULT_DTYPE

    @property
    def is_in_python(self) -> bool:
        return "Python" in self.kernels

    @property
    def has_second_kernel(self) -> bool:
        """Whether sparse tensors go to another function than dense ones."""
        return self.sparse_kernel not in ("", self.kernel)

    @property
    def has_in_place_form(self) -> bool:
        return bool(self.variants & {"inplace", "inplace_function"})

    def may_cast(self, rule: Rule) -> bool:
        """Whether `out=` may have another dtype: if that, or the inputs' own, is computed."""
        results = [each.dtype for each in self.rules if each]
        inputs = [g.source for g in self.groups if g.source and g.source not in results]
        return any(dtype.is_computed for dtype in (rule.dtype, *inputs))

    @property
    def rules_by_result(self) -> dict[int, Rule]:
        """The rule of each result that generated code allocates, by the result's index."""
        return {index: rule for index, rule in enumerate(self.rules) if rule}

    @property
    def allocates_every_result(self) -> bool:
        """Whether each is a new tensor whose shape is known before the kernel runs."""
        is_plain = all(rule and not rule.condition for rule in self.rules)
        return bool(self.rules) and is_plain and not (self.has_dynamic_sizes or self.accumulators)

    def group_of(self, argument: str) -> int | None:
        return next((i for i, g in enumerate(self.groups) if argument in g.members), None)

    def group_of_result(self, dtype: DTypeRule) -> int | None:
        if dtype.kind == "same" and (group := self.group_of(dtype.names[0])) is not None:
            return group
        return next((i for i, g in enumerate(self.groups) if g.source == dtype), None)


@dataclass(frozen=True)
class Library:
    """`arrays` has the names of its kinds of array, in the order of their table."""

    name: str
    arrays: tuple[str, ...]
    operators: tuple[Operator, ...]
    files: tuple[Path, ...]
    doc: str = ""
    named_otherwise: Location | None = None  # Of a `library:` that `name` has overridden.
    types: tuple[OwnType, ...] = ()  # A struct comes after those that it holds.
    constants: tuple[NamedValue, ...] = ()

    @property
    def named(self) -> list[Declared | NamedValue]:
        """Its types and its constants, each of which has a name, a module and a path."""
        return [*(each.declared for each in self.types), *self.constants]

    def types_of(self, *sorts: str) -> list[OwnType]:
        return [each for each in self.types if each.declared.sort in sorts]

    @cached_property
    def kinds(self) -> tuple[ArrayKind, ...]:
        return tuple(KINDS[name] for name in self.arrays)

    @cached_property
    def dtypes(self) -> tuple[str, ...]:
        """Those that it knows: the standard ones, and the others only if it names one."""
        named = {name for operator in self.operators for name in operator.named_dtypes}
        named |= {c.value.name for c in self.constants if isinstance(c.value, Constant)}
        standard = dtype_sets()["all"]
        return standard if named <= set(standard) else tuple(DTYPES)

    @cached_property
    def has_cuda_kernels(self) -> bool:
        return any(operator.cuda_kernel for operator in self.operators)

    @property
    def has_own_tensor(self) -> bool:
        return OWN in self.kinds

    @property
    def borrows_arrays(self) -> bool:
        """Whether it takes the arrays of any other package."""
        return self.kinds != (OWN,)

    @property
    def borrows_tensors(self) -> bool:
        """Whether it takes the arrays of a package that has gradients."""
        return any(kind.has_gradients for kind in self.kinds)

    @property
    def calls_through_python(self) -> bool:
        """Whether a call on one of its kinds may need the package's `_calls`."""
        return any(kind.has_gradients or kind.is_deferred for kind in self.kinds)

    @property
    def is_runtime(self) -> bool:
        """Only the runtime's own tensors can be sparse, or require grad."""
        return self.name == "opsmith" and self.has_own_tensor
