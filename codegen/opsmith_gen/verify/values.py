"""The arguments that calls are made of. Each has an exact static type."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from importlib.metadata import version
from itertools import count
from typing import NamedTuple

from .. import typetable
from ..emit.render import render
from ..model.schema import Type
from ..names import unused
from ..samples.values import leaves, samples
from ..signatures.api import Api, Parameter, Signature
from ..typetable import samples as table
from ..typetable.dtypes import DEFAULT_DTYPE, DTYPES, category
from ..typetable.kinds import NUMPY, OWN, ArrayKind
from ..typetable.types import TENSOR_LIKE, type_of

# Tried at parameters of every type. The checkers say where each one is right.
# The classes without a module before them are in templates/verify/prelude.py.j2.
_ODD_ITEMS = (
    *("None", "True", "1", "-1", "18446744073709551616", "0.5", "1j", "'a'"),
    *("np.True_", "np.uint8(1)", "np.int32(1)", "np.float16(1)", "np.float64(1)"),
    *("np.longdouble(1)", "np.complex64(1)", "np.timedelta64(1, 's')", "np.str_('no literal')"),
    *("decimal.Decimal(1)", "fractions.Fraction(1)", "Level.ONE", "Indexable()", "object()"),
)
_ODD_CONTAINERS = (
    *("[]", "()", "[1]", "(1, 1)", "[0.5]", "[[1]]", "['a']", "[None]", "{1}", "{1: 1}"),
    *("iter([1])", "range(1, 3)", "range(0)", r"b'\x01'", r"bytearray(b'\x01')"),
    *("array.array('i', [1])", "array.array('d', [1.0])", "Exporter()"),
    # Without the cast, a checker gives the items whatever type the parameter asks for.
    r"memoryview(b'\x01').cast('B')",
)
_SEQUENCES = ("[{}]", "({})", "[[{}]]", "collections.deque([{}])", "collections.UserList([{}])")
_UNINFERRED_LIST = "Where several types of list would do, mypy infers a literal's from its items."
_EMPTY_TEXT = "To ty, the literal of an empty string is a sequence of anything."
_LIMIT_OF_ARRAY_LIKE = (
    "NumPy's ArrayLike has any text, and no list that mixes Python's numbers with NumPy's."
)
_INT_LISTS = ("[2, 2]", "[0, 1]", "[-1]", "[1, 1]", "[4]")


@dataclass(frozen=True, slots=True)
class Array:
    """A variable that holds an array, all of whose elements are `fill`.

    `example` has a shape and nested lists, which are its elements while it has that shape.
    `conversion` is the call of a method that follows, such as `.to('cuda')`.
    """

    name: str
    kind: ArrayKind
    dtype: str = DEFAULT_DTYPE
    shape: tuple[int, ...] = (2, 2)
    fill: int = 1
    is_subclass: bool = False
    example: tuple[tuple[int, ...], str] | None = None
    conversion: str = ""


class Variable(NamedTuple):
    name: str
    annotation: str
    recipe: str


class Value(NamedTuple):
    """An expression and the variables in it. `limit` is that of any `Statement` that has it."""

    source: str
    arrays: tuple[Array, ...] = ()
    limit: str = ""
    objects: tuple[Variable, ...] = ()

    def with_arrays(self, *, kind: ArrayKind | None = None, dtype: str | None = None) -> "Value":
        changed = (replace(a, kind=kind or a.kind, dtype=dtype or a.dtype) for a in self.arrays)
        return self._replace(arrays=tuple(changed))


def variable(array: Array) -> Value:
    return Value(array.name, (array,))


def joined(pattern: str, items: Sequence[Value]) -> Value:
    """The items within `pattern`, such as `[{}]`."""
    if pattern == "({})" and len(items) == 1:
        pattern = "({},)"
    source = pattern.format(", ".join(item.source for item in items))
    arrays = tuple(array for item in items for array in item.arrays)
    return Value(source, arrays, objects=tuple(each for item in items for each in item.objects))


class Values:
    """Spells values for one library. `kinds` are all the kinds of array that can be made.

    `made` has an expression for an object of each class or struct, once one has been found.
    """

    def __init__(self, api: Api, kinds: Sequence[ArrayKind]) -> None:
        self.kinds = tuple(kinds)
        self.package = api.library.name
        # From 2.6 on, NumPy's stubs let an ndarray's operators take any buffer, as each Tensor is.
        takes_buffers = [*map(int, version("numpy").split(".")[:2])] >= [2, 6]
        self.is_array_like = takes_buffers or any(
            function.path == "Tensor.__array__" for function in api.functions
        )
        self.dtypes = api.library.dtypes
        self._api = api
        self._paths = {each.declared.name: each.declared.path for each in api.library.types}
        self.made: dict[str, str] = {}
        constructors = (
            s for f in api.functions if f.path == "Tensor.__init__" for s in f.signatures
        )
        self._has_usual_constructor = any(map(_takes_data_and_dtype, constructors))

    def name(self, stem: str) -> str:
        return unused(stem, self.package.split(".")[:1])

    def prelude(self) -> str:
        """The imports and classes that every call may use."""
        types = {a.type for operator in self._api.operators for a in operator.schema.arguments}
        used = (leaf for type_ in types for each in type_.row.samples for leaf in leaves(each))
        modules = [kind.module for kind in self.kinds if not (kind.is_own or kind.alias)]
        modules += sorted({each.module for each in used if isinstance(each, table.Plain)} - {""})
        return render(
            "verify/prelude.py.j2",
            name=self.package,
            modules=modules,
            classes=[kind.class_name for kind in self.kinds if kind.is_deferred],
            setups=[kind.setup for kind in self.kinds if kind.setup],
            has_own_tensor=OWN in self.kinds,
        )

    def annotation(self, array: Array) -> str:
        kind = array.kind
        if kind.shows_dtype:
            return f"{kind.generic}[{_numpy_scalar(array.dtype)}]"
        class_ = (array.is_subclass and kind.subclass) or kind.class_name
        return class_.format(package=self.package)

    def recipe(self, array: Array) -> str:
        """The expression that makes the array."""
        kind = array.kind
        if kind.is_own and not self._has_usual_constructor:
            return "{0}.__new__({0})".format(self.annotation(array))
        fields = {
            "package": self.package,
            "shape": array.shape,
            "fill": array.fill,
            "dtype": array.dtype,
            "scalar": _numpy_scalar(array.dtype),
            # A constructor that takes only sequences makes nothing without dimensions.
            "lists": f"np.full({array.shape or (1,)}, {array.fill}).tolist()",
        }
        recipe = kind.recipe
        if array.example and array.example[0] == array.shape:
            items = (
                array.example[1] if array.shape or kind.literal_recipe else f"[{array.example[1]}]"
            )
            fields["lists"] = f"np.array({items}).astype({fields['scalar']}).tolist()"
            recipe = kind.literal_recipe or recipe
        plain = recipe.format(**fields)
        if not array.shape and "{lists}" in kind.recipe and self.makes_scalars(kind):
            plain += ".reshape(())"
        plain += array.conversion
        is_subclass = array.is_subclass and kind.subclass
        return kind.subclass_recipe.format(array=plain, **fields) if is_subclass else plain

    def makes_scalars(self, kind: ArrayKind) -> bool:
        """Whether an array of the kind can be made without dimensions."""
        return not kind.is_own or self._api.library.is_runtime

    def right(self, type_: Type, choices: typetable.Choices, model: Array) -> list[Value]:
        """Values of a type, the plainest first. Their arrays are like `model`."""
        found = [self._spell(s, model, count()) for s in samples(type_, choices, model.kind, ())]
        if typetable.is_int_list(type_.required):
            found[1:1] = map(Value, _INT_LISTS)
        return list(dict.fromkeys(found))

    def odd(self, parameter: Parameter, model: Array) -> list[Value]:
        """Values of every sort, most of them wrong for the parameter, or right only just."""
        items = [*map(Value, _ODD_ITEMS), *self._own_objects(), *self.arrays_like(model)]
        declared = parameter.type.declared
        items += map(
            Value, _near_choices((*parameter.choices, *(declared.words[:2] if declared else ())))
        )
        found = [*items, *map(Value, _ODD_CONTAINERS)]
        found += [Value(source, limit=_EMPTY_TEXT) for source in ("''", "b''")]
        found.append(variable(replace(model, kind=NUMPY, dtype="int64", shape=())))
        found.append(variable(replace(model, kind=NUMPY, dtype="int64", shape=(1,))))
        type_ = parameter.type.required
        if element := type_.element or (type_.row.item and Type(type_.row.item)):
            second = replace(model, name=self.name(f"{model.name}_next"))
            first = self.right(element, parameter.choices, second)[0]
            found += [joined(pattern, [first]) for pattern in _SEQUENCES]
            pair = "({})" if type_.name == "tuple" else "[{}]"
            lists = [joined("[{}]", [item]) for item in items]
            lists += [joined(pair, [first, item]) for item in items]
            if typetable.annotation(type_, parameter.choices).count("list[") > 1:
                lists = [value._replace(limit=_UNINFERRED_LIST) for value in lists]
                lists += [joined("({})", [first, item]) for item in items]
            found += lists
        if parameter.type.base == TENSOR_LIKE.name:
            are_limited = re.compile(
                r"'|np\.str_|\[[^][]+, np\." if type_.element else r"\[.+, np\."
            )
            found = [
                value._replace(limit=_LIMIT_OF_ARRAY_LIKE)
                if are_limited.match(value.source)
                else value
                for value in found
            ]
        return found

    def arrays_like(self, model: Array) -> list[Value]:
        """The array as each kind, as a subclass, and with another dtype."""
        arrays = [replace(model, kind=kind) for kind in self.kinds]
        arrays += [replace(a, is_subclass=True) for a in arrays if a.kind.subclass]
        arrays.append(replace(model, dtype="float32" if model.dtype == "float64" else "float64"))
        return list(map(variable, arrays))

    def default(self, parameter: Parameter) -> list[Value]:
        """The default written out, unless it is a list of constants or there is none."""
        source = parameter.default
        if source in self._api.constants:
            return [Value(f"{self.package}.{source}")]
        is_constants = (
            parameter.type.row.members and source != "None"
        ) or parameter.defaults_to_struct
        return [] if source is None or is_constants else [Value(source)]

    def _own_objects(self) -> Iterator[Value]:
        model = Array(self.name("other"), NUMPY)
        for sort in ("enum", "struct", "class"):
            for own in self._api.library.types_of(sort)[:2]:
                yield self.right(type_of(own.declared), (), model)[0]
        for type_, class_ in typetable.classes().items():
            if class_ in self._api.classes:
                right = self.right(Type(type_), (), model)
                yield next(value for value in right if value.source.startswith(f"{self.package}."))

    def _spell(self, sample: table.Sample, model: Array, numbers: Iterator[int]) -> Value:
        if isinstance(sample, table.Items):
            items = [self._spell(item, model, numbers) for item in sample.values]
            return joined("({})" if sample.is_tuple else "[{}]", items)
        if isinstance(sample, table.Array):
            number = next(numbers)
            name = self.name(f"{model.name}_{number}") if number else model.name
            return variable(replace(model, name=name, kind=sample.kind))
        if sample.atom in self._paths:
            number, class_ = next(numbers), f"{self.package}.{self._paths[sample.atom]}"
            name = self.name(f"{model.name}_{number}") if number else model.name
            recipe = self.made.get(sample.atom, f"{class_}.__new__({class_})")
            return Value(name, objects=(Variable(name, class_, recipe),))
        if sample == table.EXPORTER:
            return Value("Exporter()")
        return Value(f"{self.package}.{sample.source}" if sample.is_own else sample.source)


def _takes_data_and_dtype(constructor: Signature) -> bool:
    required = [p.type.name for p in constructor.parameters if p.required]
    has_dtype = any(p.name == "dtype" for p in constructor.parameters)
    return has_dtype and required in (["Nested"], ["Data"])


def _numpy_scalar(dtype: str) -> str:
    """A name that is no declarable dtype is NumPy's own. For one that NumPy lacks, a near one."""
    if dtype not in DTYPES:
        return f"np.{dtype}"
    alike = (each.numpy for each in DTYPES.values() if each.category is category(dtype))
    return DTYPES[dtype].numpy or next(filter(None, alike))


def _near_choices(choices: typetable.Choices) -> Iterator[str]:
    for choice in choices:
        if isinstance(choice, bool):
            yield from (repr(not choice), repr(int(choice)))
        else:
            yield from (ascii(choice.swapcase()), ascii(f"{choice} "), ascii(choice.encode()))
