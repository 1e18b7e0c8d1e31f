"""Values that the user's file gives, or that the examples in the docstrings pass."""

import ast
import doctest
import re
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from copy import copy
from pathlib import Path

from ...diagnostics import Problem, Report
from ...existing.model import Definition, Interface
from ...loader.nodes import Items, Pairs, read, text_of

_PLAIN_WORDS = re.compile(r"[\w +-]{0,80}")
# An example is not run. Of NumPy, its arguments may call only these.
_OF_NUMPY = re.compile(
    r"np\.(a?s?array|arange|linspace|ones|zeros|full|eye|random\.randn?|u?int\d+|float\d+|pi)"
)
_METHODS = ("astype", "reshape", "T")
_NODES = (ast.Constant, ast.List, ast.Tuple, ast.Dict, ast.UnaryOp, ast.BinOp, ast.Call)
_LONGEST = 2000


class Samples(defaultdict[str, list[str]]):
    """Python expressions, by the path of a class, a parameter's name, or its dotted path."""

    def __init__(self, file: Path | None, interface: Interface) -> None:
        super().__init__(list)
        self._interface = interface
        self._callees = {
            each.path.removesuffix(".__init__"): each for each in interface.definitions
        }
        if file:
            self._read(file)
        docs = [*interface.docs, *(each.doc for each in interface.classes.values())]
        docs += [overload.doc for each in interface.definitions for overload in each.overloads]
        for doc in dict.fromkeys(each for each in docs if ">>>" in each):
            with suppress(ValueError, SyntaxError, RecursionError):
                self._harvest(doc)

    def _read(self, file: Path) -> None:
        root = read(file, Report())
        if not isinstance(root, Pairs):
            hint = "write lines of the form `name: expression`"
            raise Problem("the samples must be a mapping", hint, root.location)
        for key, (_, node) in root.pairs.items():
            for item in node.items if isinstance(node, Items) else [node]:
                text = text_of(item, "a sample")
                try:
                    self[key].append(ast.unparse(ast.parse(text.value.strip(), mode="eval")))
                except (SyntaxError, ValueError) as error:
                    hint = "write a Python expression; text needs its own quotes within YAML's"
                    raise Problem(f"cannot read the sample: {error}", hint, text.location) from None

    def _harvest(self, doc: str) -> None:
        top = self._interface.name.partition(".")[0]
        known = {"np": "np", "numpy": "np", top: top}
        source = "".join(each.source for each in doctest.DocTestParser().get_examples(doc))
        for node in ast.parse(source).body:
            for call in (each for each in ast.walk(node) if isinstance(each, ast.Call)):
                for key, argument in self._arguments(call, known):
                    if (text := self._plain(argument, known)) and text not in self[key]:
                        self[key].append(text)
            match node:
                case ast.Import(names):
                    known |= {
                        a.asname: known[a.name] for a in names if a.asname and a.name in known
                    }
                case ast.ImportFrom(str(module), names) if module.partition(".")[0] == top:
                    known |= {a.asname or a.name: f"{module}.{a.name}" for a in names}
                case ast.Assign([ast.Name(name)], value):
                    known[name] = self._plain(value, known)

    def _arguments(self, call: ast.Call, known: dict[str, str]) -> Iterator[tuple[str, ast.expr]]:
        for definition in self._called(call.func, known):
            for overload in definition.overloads:
                names = [parameter.name for parameter in overload.parameters]
                given = [
                    *zip(names, call.args, strict=False),
                    *((k.arg, k.value) for k in call.keywords),
                ]
                yield from ((f"{definition.path}.{name}", value) for name, value in given)

    def _called(self, callee: ast.expr, known: dict[str, str]) -> list[Definition]:
        root, dot, rest = ast.unparse(callee).partition(".")
        # An object is taken to be of the class whose constructor made it.
        path = known.get(root, "").partition("(")[0] + dot + rest
        return [self._callees[path]] if path in self._callees else []

    def _plain(self, node: ast.expr, known: dict[str, str]) -> str:
        """The expression without its variables. Empty unless it only builds a harmless value."""

        def spell(node: ast.expr) -> ast.expr:
            if isinstance(node, ast.Name | ast.Attribute):
                root, dot, rest = ast.unparse(node).partition(".")
                if isinstance(node, ast.Attribute) and node.attr in _METHODS:
                    return ast.Attribute(spell(node.value), node.attr)
                path = known[root] + dot + rest if known.get(root) else ""
                class_ = path if path in self._interface.classes else path.rpartition(".")[0]
                is_member = class_ in self._interface.classes and (
                    class_ == path or self._interface.classes[class_].members
                )
                is_value = (
                    not dot and path not in ("", "np") and not path.replace(".", "_").isidentifier()
                )
                if is_member or is_value or _OF_NUMPY.fullmatch(path):
                    return ast.parse(path, mode="eval").body
                raise ValueError(root)
            value = getattr(node, "value", None)
            is_path = isinstance(value, str | bytes) and not _PLAIN_WORDS.fullmatch(str(value))
            if not isinstance(node, _NODES) or is_path:
                raise ValueError(node)
            twin = copy(node)
            vars(twin).update({name: inner(field) for name, field in ast.iter_fields(node)})
            return twin

        def inner(field: object) -> object:
            if isinstance(field, ast.keyword):
                return ast.keyword(field.arg, spell(field.value))
            if isinstance(field, list):
                return list(map(inner, field))
            return spell(field) if isinstance(field, ast.expr) else field

        try:
            text = ast.unparse(spell(node))
        except ValueError:
            return ""
        return text if len(text) <= _LONGEST else ""
