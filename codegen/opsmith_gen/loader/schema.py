"""Parses the schema language."""

import re
from collections.abc import Mapping
from dataclasses import replace
from typing import TypeAlias, TypeVar

from .. import limits, typetable
from ..diagnostics import suggest
from ..model.schema import Alias, Argument, Constant, Default, Fresh, Return, Schema, Type, Value
from ..names import is_identifier
from ..typetable.declared import Declared
from ..typetable.dtypes import canonical_name
from ..typetable.types import type_of

_TOKEN = re.compile(
    r"""(?:\d+(?:\.\d*)?|\.\d+)(?:[eE][-+]?\d+)?(?!\w) | \w+
      | "(?:\\.|[^"\\])*" | '(?:\\.|[^'\\])*'
      | -> | :: | \.\.\. | \S""",
    re.VERBOSE | re.DOTALL,
)
_ESCAPES = {"a": "\a", "b": "\b", "f": "\f", "n": "\n", "r": "\r", "t": "\t", "v": "\v"}
_WORDS: dict[str, Value] = {
    "None": None,
    "True": True,
    "False": False,
    "true": True,
    "false": False,
    "Mean": 1,  # PyTorch's name for the reduction that its losses default to.
}
_SHAPE = "a schema reads `name(Type parameter, ...) -> Type`"


# The library's own types, by name.
Types: TypeAlias = Mapping[str, Declared]
_T = TypeVar("_T")


class SchemaError(Exception):
    def __init__(self, message: str, hint: str, offset: int) -> None:
        super().__init__(message)
        self.message = message
        self.hint = hint
        self.offset = offset


def parse_schema(text: str, types: Types | None = None) -> Schema:
    return _Parser(text, types or {}).schema()


def parse_field(text: str, types: Types) -> Argument:
    parser = _Parser(text, types)
    return parser.whole(parser.argument(keyword_only=True), "a field reads `Type name=default`")


def parse_type(text: str, types: Types) -> Type:
    parser = _Parser(text, types)
    return parser.whole(parser.type()[0], "write one type")


def parse_value(text: str, type_: Type) -> Value:
    parser = _Parser(text, {})
    return parser.whole(parser.default(type_).value, "write one value")


class _Parser:
    def __init__(self, text: str, types: Types) -> None:
        self._text = text
        self._types = types
        self._matches = _TOKEN.finditer(text)
        self._token = ""
        self._offset = 0
        self._advance()

    def schema(self) -> Schema:
        namespace, name = "", self._name("the operator's name")
        if self._take("::"):
            namespace, name = name, self._name("the operator's name")
        overload = self._name("the overload's name") if self._take(".") else ""
        self._expect("(")
        arguments = self._arguments()
        self._expect("->", "end the schema with `-> Type`, or `-> ()` for no result")
        returns = self._returns()
        if self._token:
            raise self._unexpected("the end of the schema", "put several results in parentheses")
        return Schema(namespace, name, overload, arguments, returns)

    def whole(self, parsed: _T, hint: str) -> _T:
        if self._token:
            raise self._unexpected("no more", hint)
        return parsed

    def _advance(self) -> str:
        token, match = self._token, next(self._matches, None)
        self._token, self._offset = (match[0], match.start()) if match else ("", len(self._text))
        return token

    def _take(self, token: str) -> bool:
        if self._token != token:
            return False
        self._advance()
        return True

    def _expect(self, token: str, hint: str = _SHAPE) -> None:
        if not self._take(token):
            raise self._unexpected(f"`{token}`", hint)

    def _unexpected(self, wanted: str, hint: str = _SHAPE) -> SchemaError:
        found = f"`{self._token[:60]}`" if self._token else "the end of the schema"
        return SchemaError(f"expected {wanted}, found {found}", hint, self._offset)

    def _name(self, what: str) -> str:
        if is_identifier(self._token):
            return self._advance()
        if self._token[:1].isalnum():
            hint = f"a name has up to {limits.NAME_LENGTH} ASCII letters, digits and underscores"
            raise self._unexpected(what, hint)
        raise self._unexpected(what)

    def _arguments(self) -> tuple[Argument, ...]:
        arguments: dict[str, Argument] = {}
        keyword_only = False
        while not self._take(")"):
            offset = self._offset
            if self._token == "*" and not keyword_only:
                self._advance()
                keyword_only = True
            elif self._take("/"):
                if keyword_only or not arguments:
                    hint = "put it after the positional-only parameters, and before `*`"
                    raise SchemaError("`/` is out of place", hint, offset)
                arguments = {n: replace(a, positional_only=True) for n, a in arguments.items()}
            else:
                argument = self.argument(keyword_only)
                if argument.name in arguments:
                    message = f"the parameter `{argument.name}` is repeated"
                    raise SchemaError(message, "rename one of them", argument.offset)
                if len(arguments) == limits.PARAMETERS:
                    message = f"more than {limits.PARAMETERS} parameters"
                    raise SchemaError(message, "pass some of them as a list", offset)
                arguments[argument.name] = argument
            if self._token != ")" and not self._take(","):
                raise self._unexpected("`,` or `)`")
        others = [a for a in arguments.values() if not a.keyword_only and a.name != "self"]
        for argument in arguments.values():
            if argument.variadic and others != [argument]:
                message = f"`{argument.name}` must be the only positional parameter"
                raise SchemaError(message, "put `*` before the others", argument.offset)
        return tuple(arguments.values())

    def argument(self, keyword_only: bool) -> Argument:
        start = self._offset
        type_, alias = self.type()
        if not type_.row.annotation:
            message = f"a parameter cannot have the type `{type_.base}`"
            raise SchemaError(message, "that type is for results", start)
        stands_alone = type_.row.stands_alone and type_.element
        if variadic := not type_.is_optional and self._take("..."):
            type_ = Type("list", type_)
        offset = self._offset
        name = self._name("the parameter's name")
        if name.startswith("__"):
            hint = "type checkers read such a name as positional-only: rename it"
            raise SchemaError(f"the parameter `{name}` starts with two underscores", hint, offset)
        if stands_alone or (variadic and type_.row.stands_alone and type_.base != "object"):
            raise SchemaError(
                f"`{type_.base}` takes no `?` or `[]`", f"write `{type_.base}`", start
            )
        default = self.default(type_) if not variadic and self._take("=") else None
        return Argument(name, type_, alias, default, keyword_only, False, offset, variadic)

    def _returns(self) -> tuple[Return, ...]:
        if self._take("None"):
            return ()
        if not self._take("("):
            return (self._return(),)
        returns: list[Return] = []
        while not self._take(")"):
            result = self._return()
            if result.name and any(result.name == other.name for other in returns):
                message = f"the result `{result.name}` is repeated"
                raise SchemaError(message, "rename one of them", result.offset)
            if len(returns) == limits.RESULTS:
                message = f"more than {limits.RESULTS} results"
                raise SchemaError(message, "return a list", result.offset)
            returns.append(result)
            if self._token != ")" and not self._take(","):
                raise self._unexpected("`,` or `)`")
        return tuple(returns)

    def _return(self) -> Return:
        offset = self._offset
        type_, alias = self.type()
        if not type_.row.result_annotation:
            message = f"a result cannot have the type `{type_.base}`"
            raise SchemaError(message, "that type is for parameters", offset)
        name = self._advance() if is_identifier(self._token) else ""
        return Return(type_, name, alias, offset)

    def type(self) -> tuple[Type, Alias | None]:
        offset = self._offset
        if self._token == "...":
            raise SchemaError("`...` is not supported", "name each parameter and result", offset)
        if self._token == "(":
            raise SchemaError("tuple types are not supported", "use a list, as in `int[2]`", offset)
        name = self._name("a type")
        declared = self._types.get(name)
        if not declared and name not in typetable.ROWS and name[0] != "_" and self._take("."):
            name += "." + self._name("a class")
        elif not (declared or (name in typetable.ROWS and typetable.ROWS[name].is_declarable)):
            known = [each for each, row in typetable.ROWS.items() if row.is_declarable]
            raise SchemaError(
                f"unknown type `{name}`", suggest(name, [*known, *self._types]), offset
            )
        type_, alias = type_of(declared) if declared else Type(name), None
        for _ in range(limits.TYPE_DEPTH):
            if self._token in ("(", "!"):
                alias = self._alias()
            elif self._take("?"):
                type_ = Type("optional", type_.required)
            elif self._take("["):
                type_ = Type("list", type_, self._list_size())
            else:
                return type_, alias
        raise SchemaError(f"a type has {limits.TYPE_DEPTH} marks or more", "flatten it", offset)

    def _list_size(self) -> int | None:
        if self._take("]"):
            return None
        size = int(self._token) if re.fullmatch("[0-9]{1,3}", self._token) else 0
        if not 1 <= size <= limits.FIXED_LIST_SIZE:
            raise self._unexpected(f"`]` or a size from 1 to {limits.FIXED_LIST_SIZE}")
        self._advance()
        self._expect("]")
        return size

    def _alias(self) -> Alias:
        if self._advance() == "!":
            return Alias("", True)
        label = self._alias_set()
        mutable = self._take("!")
        after = self._alias_set() if self._take("->") else ""
        self._expect(")", "an alias mark reads `(a)`, `(a!)` or `(a -> *)`")
        return Alias(label, mutable, after)

    def _alias_set(self) -> str:
        labels: list[str] = []
        while not labels or self._take("|"):
            labels.append("*" if self._take("*") else self._name("an alias label"))
        return "|".join(labels)

    def default(self, type_: Type) -> Default:
        start = self._offset
        value = self._value(0, type_.declared)
        text = self._text[start : self._offset].rstrip()
        try:
            return Default(_fit(value, type_), text)
        except ValueError as error:
            message = f"`{text[:60]}` is not a default for the type `{type_}`"
            raise SchemaError(message, str(error), start) from None

    def _value(self, depth: int, declared: Declared | None) -> Value:
        if depth < limits.TYPE_DEPTH and self._take("["):
            items = []
            while not self._take("]"):
                items.append(self._value(depth + 1, declared))
                if self._token != "]" and not self._take(","):
                    raise self._unexpected("`,` or `]`")
            return tuple(items)
        if len(self._token) > 1 and self._token[0] in "\"'":
            return re.sub(r"\\([0-7]{3}|.)", _unescape, self._advance()[1:-1], flags=re.DOTALL)
        if declared and is_identifier(self._token) and self._token != "None":
            word = self._advance()
            if not self._take("("):
                return word
            self._expect(")", "a struct's default takes no arguments")
            return Fresh(word)
        if self._token in _WORDS:
            return _WORDS[self._advance()]
        if is_identifier(self._token) and self._token != "inf":
            return Constant(self._advance())
        negative = self._take("-")
        try:
            is_int = re.fullmatch("[0-9]+|0[xX][0-9a-fA-F]+", self._token)
            base = 16 if "x" in self._token.lower() else 10
            number = int(self._token, base) if is_int else float(self._token)
            if number != number:
                raise ValueError
        except ValueError:
            hint = "a default is a number, a quoted string, a list, True, False or None"
            raise self._unexpected("a default", hint) from None
        self._advance()
        return -number if negative else number


def _unescape(match: re.Match[str]) -> str:
    escaped = match[1]
    return chr(int(escaped, 8)) if len(escaped) == 3 else _ESCAPES.get(escaped, escaped)


def _fit(value: Value, type_: Type) -> Value:
    """`value` as a default of `type_`. The ValueError for one that is not says what to do."""
    if value is None:
        if type_.is_optional or type_.row.may_default_to_none:
            return None
        raise ValueError(f"write `{type_}?` to allow None")
    type_ = type_.required
    if type_.element:
        if isinstance(value, tuple):
            return tuple(_fit(item, type_.element) for item in value)
        if typetable.repeats_one_int(type_):
            return _fit(value, type_.element)
        raise ValueError("write a list, as in `[1, 2]`")
    if isinstance(value, int) and not -(2**63) <= value < 2**63:
        raise ValueError("an integer must fit in 64 bits")
    row = type_.row
    if isinstance(value, Constant) and row.members:
        name = canonical_name(value.name)
        if name in row.members:
            return Constant(name)
        raise ValueError(suggest(value.name, row.members))
    return row.default(value)
