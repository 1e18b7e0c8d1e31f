"""Values for an annotation: those that it allows, and others that a binding may take too."""

import re
from collections.abc import Iterator
from itertools import islice, product
from typing import NamedTuple

from ...existing.model import ANY, ARRAYS, CLASS, Hint, Interface
from ..values import Value, Variable, joined

_PROMOTION = "To a checker, an int is a float and a bool is an int."
_ANYTHING = "The annotation does not say which values will do."
_INTS, _FLOATS = ("1", "0", "2", "3"), ("0.5", "1.0", "2.5", "90.0")
_WORDS = ("'a'", "'A'", "''", "'1'", "'C'")
# Lengths that a fixed array in C++ may have, which a stub does not show.
_LENGTHS = (3, 2, 1, 4, 6, 9)
_FREE_SHAPES = ((3,), (3, 3), (4, 3), (1, 3), (3, 2), (4,), (2,), (2, 2), (3, 4), (4, 4), (3, 3, 3))
_FREE_SIZES = (3, 4, 1, 2)
_SEQUENCES = ("Sequence", "Iterable", "Collection", "Reversible")
_SETS, _MAPS = ("set", "Set", "MutableSet"), ("dict", "Mapping", "MutableMapping")
_MOST_OBJECTS = 3


class Sort(NamedTuple):
    """Values of one static type. If the binding refuses them all, it refuses the type.

    Attributes:
        label: The type, as an annotation.
        remedy: The annotation that would be true if the stub and the binding disagree about it.
        limit: Why no annotation would be, if none.
    """

    label: str
    values: list[Value]
    remedy: str = ""
    limit: str = ""


def _sort(
    label: str, pattern: str, items: tuple[str, ...], remedy: str = "", limit: str = ""
) -> Sort:
    return Sort(label, [Value(pattern.format(item)) for item in items], remedy, limit)


_INT, _FLOAT = _sort("int", "{}", _INTS), _sort("float", "{}", _FLOATS)
_NUMPY_INT = _sort("np.int64", "np.int64({})", _INTS, "SupportsIndex")
_NUMPY_FLOAT = _sort("np.float32", "np.float32({})", _FLOATS, "SupportsFloat")
_TEXT, _BYTES = _sort("str", "{}", _WORDS), _sort("bytes", "b{}", _WORDS)
_PATH, _NONE = (
    _sort("os.PathLike[str]", "pathlib.Path({})", _WORDS[:2]),
    _sort("None", "{}", ("None",)),
)
_RIGHT = {
    "int": [_INT],
    "SupportsIndex": [_INT, _NUMPY_INT._replace(remedy="int")],
    "SupportsInt": [
        _INT,
        _NUMPY_INT._replace(remedy="int"),
        _FLOAT._replace(remedy="SupportsIndex"),
    ],
    "float": [_FLOAT, _INT._replace(limit=_PROMOTION)],
    "SupportsFloat": [
        _FLOAT,
        _INT._replace(limit=_PROMOTION),
        _NUMPY_FLOAT._replace(remedy="float"),
    ],
    "complex": [_sort("complex", "{}", ("1j",)), _FLOAT._replace(limit=_PROMOTION)],
    "SupportsComplex": [_sort("complex", "{}", ("1j",))],
    "bool": [_sort("bool", "{}", ("False", "True"))],
    "str": [_TEXT],
    "bytes": [_BYTES],
    "Buffer": [_BYTES, _sort("bytearray", "bytearray({})", ("8", "24"))],
    "bytearray": [_sort("bytearray", "bytearray({})", ("8", "24"))],
    "PathLike": [_PATH],
    "pathlib.Path": [_PATH],
    "slice": [_sort("slice", "slice({})", ("0, 1", "None"))],
    "None": [_NONE],
    **{
        name: [each._replace(limit=_ANYTHING) for each in (_INT, _TEXT)] for name in (ANY, "object")
    },
}
_NEAR = {
    "int": [_NUMPY_INT, _FLOAT, _TEXT],
    "float": [_NUMPY_FLOAT, _TEXT],
    "bool": [_sort("np.bool_", "{}", ("np.True_", "np.False_"))],
    "str": [_PATH, _INT],
}


class Values:
    """`made` has expressions for objects of each class. More are added as calls return them."""

    def __init__(self, interface: Interface) -> None:
        self._classes = interface.classes
        self.made: dict[str, list[Variable]] = {path: [] for path in self._classes}

    def add(self, class_: str, recipe: str) -> None:
        """It also serves for the classes that it inherits from."""
        for path in (class_, *self._classes[class_].bases):
            pool = self.made.get(path, [])
            if sum(each.annotation == class_ for each in pool) < _MOST_OBJECTS:
                pool.append(Variable("", class_, recipe))
                pool.sort(key=lambda each: each.annotation != path)
                del pool[_MOST_OBJECTS + 1 :]

    def right(self, hint: Hint, name: str) -> list[Sort]:
        """The plainest first. Empty if none can be made. `name` is for its variables."""
        members = sorted(hint.members, key=lambda member: member.name == "None")
        sorts = [sort for member in members for sort in self._right(member, hint, name)]
        firsts = {sort.label: sort for sort in reversed(sorts)}
        return [sort for sort in sorts if sort.values and firsts[sort.label] is sort]

    def _right(self, hint: Hint, whole: Hint, name: str) -> Iterator[Sort]:
        rest = " | ".join(each.text for each in whole.members if each is not hint)
        for sort in _RIGHT.get(hint.name) or self._compound(hint, name):
            yield sort._replace(remedy=sort.remedy or rest)

    def _compound(self, hint: Hint, name: str) -> Iterator[Sort]:
        if hint.name == "Literal":
            yield from (Sort(f"Literal[{each!a}]", [Value(ascii(each))]) for each in hint.values)
        elif hint.name == CLASS and hint.path in self._classes:
            members = [Value(f"{hint.path}.{each}") for each in self._classes[hint.path].members]
            objects = [each._replace(name=name) for each in self.made[hint.path]]
            yield Sort(hint.path, members[:4] or [Value(name, objects=(each,)) for each in objects])
        elif hint.name in ARRAYS:
            dtypes = [hint.dtype] if hint.dtype else ["float64", "int64", "float32"]
            arrays = [each for dtype in dtypes for each in _arrays(hint, dtype, name)]
            yield Sort("np.ndarray", arrays)
            if hint.name == "ArrayLike":
                yield Sort("list", [_as_list(each) for each in arrays], f"NDArray[np.{dtypes[0]}]")
        elif hint.name.startswith("scipy.sparse."):
            yield _sort(hint.name, f"{hint.name}(np.eye({{}}))", ("3", "4"))
        elif hint.name == "Callable" and hint.args:
            *given, result = hint.args
            is_open = any(each.name == "..." for each in given)
            names = "*_" if is_open else ", ".join("_" * (i + 1) for i in range(len(given)))
            for sort in self.right(result, name)[:1]:
                yield Sort(
                    "Callable", [joined(f"(lambda {names}: {{}})", [v]) for v in sort.values[:2]]
                )
        else:
            yield from self._containers(hint, name)

    def _containers(self, hint: Hint, name: str) -> Iterator[Sort]:
        if hint.name == "tuple" and not hint.is_open_tuple:
            parts = [self.right(each, f"{name}_{i}") for i, each in enumerate(hint.args)]
            rows = product(*(sorts[0].values[:2] if sorts else [] for sorts in parts))
            yield Sort("tuple", [joined("({})", row) for row in islice(rows, 4)])
            return
        item = next(iter(hint.args), Hint(ANY, text=ANY))
        sorts = self.right(item, name)
        if hint.name in _MAPS:
            others = self.right(hint.args[-1] if hint.args else item, f"{name}_1")
            pairs = [[sorts[0].values[0], others[0].values[0]]] if sorts and others else []
            whole = [joined("{}", pair) for pair in pairs]
            sources = [f"{{{key.source}: {value.source}}}" for key, value in pairs]
            yield Sort(
                "dict",
                [v._replace(source=s) for v, s in zip(whole, sources, strict=True)],
                limit=_limit(sorts),
            )
            return
        patterns = {"list": "[{}]"} if hint.name in ("list", "MutableSequence", *_SEQUENCES) else {}
        patterns |= {"tuple": "({})"} if hint.name in ("tuple", *_SEQUENCES) else {}
        patterns |= {"Iterator": "iter([{}])"} if hint.name in ("Iterable", "Iterator") else {}
        patterns |= {"set": "{{{}}}"} if hint.name in _SETS else {}
        for index, (label, pattern) in enumerate(patterns.items()):
            remedy = {"tuple": f"list[{item.text}]", "Iterator": f"Sequence[{item.text}]"}
            for sort in sorts[: 1 if index else None]:
                lengths = hint.shape[:1] if hint.shape and hint.shape[0] else _LENGTHS
                values = [joined(pattern, _items(sort.values, length or 1)) for length in lengths]
                values += [joined(pattern, [each] * (lengths[0] or 1)) for each in sort.values[:6]]
                inner = f"{hint.name}[{sort.remedy}]" if sort.remedy else ""
                better = remedy.get(label, "") if index else inner
                yield Sort(
                    f"{label}[{sort.label}]", list(dict.fromkeys(values)), better, sort.limit
                )

    def near(self, hint: Hint, name: str) -> list[Sort]:
        """Values that the annotation may refuse, and that callers are likely to have."""
        sorts = [sort for member in hint.members for sort in self._near(member, name)]
        if all(member.name not in ("None", "bool", ANY, "object") for member in hint.members):
            sorts.append(_NONE)
        taken = {sort.label for sort in self.right(hint, name)}
        return [sort for sort in sorts if sort.values and sort.label not in taken]

    def _near(self, hint: Hint, name: str) -> Iterator[Sort]:
        yield from _NEAR.get(hint.name, ())
        first = self.right(hint, name)[:1]
        values = first[0].values if first else []
        if hint.name == CLASS and hint.path in self._classes and self._classes[hint.path].members:
            yield _INT
        elif hint.name == "NDArray":
            yield Sort("list", [_as_list(each) for each in values], "ArrayLike")
            if other := _OTHER_DTYPES.get(hint.dtype):
                yield Sort(f"NDArray[np.{other}]", list(_arrays(hint, other, name)), "ArrayLike")
        elif hint.name in ("list", "tuple", "Sequence") and hint.args:
            item, other = hint.args[0], "tuple" if hint.name == "list" else "list"
            sequence = f"Sequence[{item.text}]" if len({*hint.args, Hint("...")}) == 2 else ""
            if hint.name != "Sequence":
                yield Sort(other, [_retyped(each, other) for each in values], sequence)
            if dtype := next(filter(None, (_ITEM_DTYPES.get(m.name) for m in item.members)), None):
                annotation = f"NDArray[np.{dtype}]"
                recipes = [
                    f"np.array({each.source}, np.{dtype})" for each in values if not each.objects
                ]
                arrays = [
                    Value(name, objects=(Variable(name, annotation, each),)) for each in recipes
                ]
                yield Sort(annotation, arrays)


_OTHER_DTYPES = {"float64": "float32", "float32": "float64", "int32": "int64", "int64": "int32"}
_ITEM_DTYPES = {
    **dict.fromkeys(["float", "SupportsFloat"], "float64"),
    **dict.fromkeys(["int", "SupportsInt", "SupportsIndex"], "int64"),
}


def _limit(sorts: list[Sort]) -> str:
    return sorts[0].limit if sorts else ""


def _items(values: list[Value], length: int) -> list[Value]:
    """Different ones, unless they are compound and so must be alike."""
    is_plain = not values[0].objects and values[0].source[0] not in "[({"
    return [values[i % min(len(values), 3) if is_plain else 0] for i in range(length)]


def _retyped(value: Value, container: str) -> Value:
    items = value.source[1:-1].rstrip(",")
    return value._replace(source=f"({items},)" if container == "tuple" else f"[{items}]")


def _arrays(hint: Hint, dtype: str, name: str) -> Iterator[Value]:
    """Their integers can index three rows, and their rows of floats differ."""
    shapes: list[tuple[int, ...]] = list(_FREE_SHAPES)
    if hint.shape is not None:
        sizes = product(*([size] if size is not None else _FREE_SIZES for size in hint.shape))
        shapes = list(islice(sizes, 16))
    items = "[0, 1, 2]" if re.match("bool|u?int", dtype) else "[0.5, 1, 2, 3.5, 0]"
    scalar = f"np.{dtype}{'_' * (dtype == 'bool')}"
    for shape in shapes:
        recipe = f"np.resize(np.array({items}, {scalar}), {shape})"
        recipe = f"np.asfortranarray({recipe})" if hint.order else recipe
        yield Value(name, objects=(Variable(name, f"NDArray[{scalar}]", recipe),))


def _as_list(array: Value) -> Value:
    """The same elements, so that only the type differs."""
    name, annotation, recipe = array.objects[0]
    sizes = re.findall(r"\(([\d, ]*)\)\)", recipe)
    rank = len(re.findall(r"\d+", sizes[-1])) if sizes else 1
    item = (
        "int"
        if re.search("int|bool", annotation)
        else "complex"
        if "complex" in annotation
        else "float"
    )
    nested = "list[" * rank + item + "]" * rank
    return Value(name, objects=(Variable(name, nested, f"{recipe}.tolist()"),))
