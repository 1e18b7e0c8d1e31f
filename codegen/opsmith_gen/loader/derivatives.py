"""Parses `derivatives`, and works out what each formula needs from the forward call."""

import ast
import warnings

from .. import limits
from ..diagnostics import Problem, suggest
from ..model.derivatives import Derivative, Saved, Use
from ..model.schema import Schema
from ..model.shapes import Shapes
from ..model.sizes import as_python
from ..names import is_identifier, python_name, spellings, unused
from .expressions import ExpressionReader
from .nodes import QUOTE_COMMAS, Node, Pairs, Text, text_of, words_of

_NONE = ("none", "None")
_FORMULA = (
    "a formula is made of `grad`, `result`, the parameters, calls of operators, numbers, Python's"
    " operators, subscripts, and `a if c else b`"
)
# These describe a tensor, and so can be kept without its elements.
_PROPERTIES = ("shape", "ndim", "dtype", "device")
_METHODS = ("numel", "stride", "storage_offset")
# How the value of a name from `shapes` is spelt in a formula.
_PLAIN_PYTHON = {
    "shape": "{0}.shape",
    "numel": "{0}.numel()",
    "min": "({0} if {0} < {1} else {1})",
    "max": "({0} if {0} > {1} else {1})",
    "quotient": "({0} // {1} if {1} else 0)",
}
_PLAIN = (
    *(ast.BinOp, ast.UnaryOp, ast.BoolOp, ast.Compare, ast.IfExp),
    *(ast.Tuple, ast.List, ast.Starred, ast.Subscript, ast.Slice),
)


def parse_derivatives(node: Node, schema: Schema, shapes: Shapes) -> tuple[Derivative, ...]:
    tensors = [a for a in schema.arguments if a.type.row.is_differentiable]
    if isinstance(node, Text) and node.value.strip() in _NONE:
        return (Derivative(tuple(a.name for a in tensors)),)
    if not isinstance(node, Pairs) or not node.pairs:
        hint = "write `{x: grad * factor}`, or `none` if no result depends on the inputs"
        raise Problem("`derivatives` must map parameters to formulas", hint, node.location)
    names = spellings(a.name for a in tensors)
    derivatives: list[Derivative] = []
    seen: list[str] = []
    for keys, value in node.pairs.values():
        start = len(seen)
        for key in words_of(keys, "a key of `derivatives`"):
            if key.value not in names:
                message = f"the operator has no tensor parameter `{key.value}`"
                raise Problem(message, suggest(key.value, names), key.location)
            if names[key.value] in seen:
                raise Problem(f"`{key.value}` has a derivative already", "keep one", key.location)
            seen.append(names[key.value])
        inputs = tuple(seen[start:])
        if isinstance(value, Text) and not value.value.strip():
            raise Problem(f"`{keys.value}` has no formula", QUOTE_COMMAS, keys.location)
        text = text_of(value, f"the derivative of `{keys.value}`")
        if text.value.strip() in _NONE:
            derivatives.append(Derivative(inputs))
        else:
            _check_structure(schema, inputs, text)
            derivatives.append(FormulaReader(text, schema, shapes).derivative(inputs))
    return tuple(derivatives)


def _check_structure(schema: Schema, inputs: tuple[str, ...], text: Text) -> None:
    outputs = [part.type for part in schema.effects]
    if not any(type_.base == "Tensor" for type_ in outputs):
        hint = "remove `derivatives`"
        raise Problem("the operator neither returns a tensor nor writes one", hint, text.location)
    parts = [*outputs, *(schema.argument(name).type for name in inputs)]
    items = [t.required.element for t in parts if t.base == "Tensor"]
    has_list = any(t.base == "Tensor" and t.required.element for t in outputs)
    writes_list = any(a.mutable and a.type.required.element for a in schema.arguments)
    if any(i and i.required.element for i in items) or writes_list or (has_list and outputs[1:]):
        hint = "a list of tensors may be an input that is only read, or the only result"
        raise Problem("a gradient cannot pass through this list", hint, text.location)


class FormulaReader(ExpressionReader):
    """Checks one formula against a schema, and gives its names their final spelling."""

    def __init__(self, text: Text, schema: Schema, shapes: Shapes) -> None:
        super().__init__(text, schema, "formula", _FORMULA)
        self._shapes = shapes
        self._schema = schema
        self._gradient = unused("grad", self._arguments)
        self._result = unused("result", self._arguments)
        self._inputs: tuple[str, ...] = ()
        self._saved: dict[tuple[int, str], Saved] = {}
        self._uses: list[Use] = []
        self._modules: set[str] = set()

    def derivative(self, inputs: tuple[str, ...]) -> Derivative:
        # The formula of one optional input runs only where that is given.
        self._inputs = inputs if len(inputs) == 1 else ()
        mentions = (node.id for node in ast.walk(self.root) if isinstance(node, ast.Name))
        is_linear = self._gradient in mentions
        source = self._source()
        if not is_linear:
            hint = "multiply by it, or write `none` if no result depends on the input"
            raise self._problem(self.root, f"the formula does not use `{self._gradient}`", hint)
        if inputs[1:] and isinstance(self.root, ast.Tuple) and len(self.root.elts) != len(inputs):
            message = f"the formula gives {len(self.root.elts)} gradients for {len(inputs)} inputs"
            raise self._problem(self.root, message, "give one for each, in order")
        saved, uses = tuple(self._saved.values()), tuple(self._uses)
        return Derivative(inputs, source, self._gradient, saved, uses, frozenset(self._modules))

    def _source(self) -> str:
        source = ast.unparse(self._visit(self.root, 0))
        try:
            with warnings.catch_warnings(action="error"):
                compile(source, "formula", "eval")
        except SyntaxError as error:
            raise self._problem(
                self.root, f"cannot read the formula: {error.msg}", _FORMULA
            ) from None
        return source

    def _visit(self, node: ast.expr, depth: int) -> ast.expr:
        if depth > limits.RULE_DEPTH:
            message = f"the formula is nested deeper than {limits.RULE_DEPTH} levels"
            raise self._problem(node, message, "move the work to an operator")
        if variable := self._variable(node):
            return variable
        match node:
            case ast.Constant(value) if not isinstance(value, bytes):
                return node
            case ast.Name(name) if origin := self._shapes.origin_of(name, self._inputs):
                size = ast.parse(
                    as_python(origin.value, python_name, _PLAIN_PYTHON), mode="eval"
                ).body
                for part in ast.walk(size):
                    vars(part)["col_offset"] = node.col_offset
                return self._visit(size, depth + 1)
            case ast.Name(name) if name in self._shapes.names:
                hint = "use the shape of a tensor that is not optional"
                raise self._problem(node, f"nothing binds `{name}` in every call", hint)
            case ast.Name(name):
                known = [*self._arguments, self._gradient, self._result, *self._shapes.names]
                raise self._problem(node, f"unknown name `{name}`", suggest(name, known))
            case ast.Attribute(owner, name):
                self._uses.append(Use(self._member(node, name), "property", self._place(node)))
                return ast.Attribute(self._visit(owner, depth + 1), name)
            case ast.Call(_, operands, keywords) if all(keyword.arg for keyword in keywords):
                return ast.Call(
                    self._callee(node, depth + 1),
                    [self._visit(operand, depth + 1) for operand in operands],
                    [ast.keyword(k.arg, self._visit(k.value, depth + 1)) for k in keywords],
                )
        if not isinstance(node, _PLAIN):
            raise self._problem(node, "a formula cannot hold this", _FORMULA)

        def visit(field: object) -> object:
            if isinstance(field, list):
                return [visit(item) for item in field]
            return self._visit(field, depth + 1) if isinstance(field, ast.expr) else field

        for name, field in ast.iter_fields(node):
            setattr(node, name, visit(field))
        return node

    def _variable(self, node: ast.expr) -> ast.expr | None:
        """The gradient or a saved value, if the node is one."""
        match node:
            case ast.Attribute(owner, name) if name in _PROPERTIES and self._is_tensor(owner):
                return self._save(owner, name)
            case ast.Call(ast.Attribute(owner, name), [], []) if name in _METHODS:
                return self._save(owner, name) if self._is_tensor(owner) else None
        if self._slot(node) is not None:
            return self._save(node, "")
        if (index := self._output(node, self._gradient)) is not None:
            whole = ast.Name(self._gradient)
            return ast.Subscript(whole, ast.Constant(index)) if self._schema.effects[1:] else whole
        return None

    def _is_tensor(self, node: ast.expr) -> bool:
        slot = self._slot(node)
        parts = (*self._schema.arguments, *self._schema.effects)
        return slot is not None and parts[slot].type.row.is_differentiable

    def _slot(self, node: ast.expr) -> int | None:
        if isinstance(node, ast.Name) and node.id in self._arguments:
            return self._schema.index(self._arguments[node.id].name)
        index = self._output(node, self._result)
        return None if index is None else len(self._schema.arguments) + index

    def _output(self, node: ast.expr, word: str) -> int | None:
        """Which output the node means, if it is `word`, or `word[0]` or `word.name` of several."""
        names = [python_name(part.name) for part in self._schema.effects]
        match node:
            case ast.Name(name) if name == word:
                if names[1:]:
                    hint = f"write `{word}[0]`, or `{word}.name` for a named one"
                    raise self._problem(node, "the operator has several results", hint)
                return 0
            case ast.Attribute(ast.Name(name), field) if name == word and names[1:]:
                if field not in names:
                    hint = suggest(field, filter(None, names)) if any(names) else "write an index"
                    raise self._problem(node, f"the operator has no result `{field}`", hint)
                return names.index(field)
            case ast.Subscript(ast.Name(name), index) if name == word and names[1:]:
                position = index.value if isinstance(index, ast.Constant) else None
                if not isinstance(position, int) or position >= len(names):
                    hint = f"write a number from 0 to {len(names) - 1}"
                    raise self._problem(index, "the operator has no such result", hint)
                return int(position)
        return None

    def _save(self, node: ast.expr, attribute: str) -> ast.Name:
        slot = self._slot(node)
        assert slot is not None
        if (slot, attribute) not in self._saved:
            arguments = self._schema.arguments
            if slot >= len(arguments):
                stem = f"{self._result}{slot - len(arguments) if self._schema.effects[1:] else ''}"
            elif not arguments[slot].type.row.can_be_saved:
                message = f"a `{arguments[slot].type.base}` cannot be kept for the gradient"
                raise self._problem(node, message, "return what the formula needs as a result")
            else:
                stem = python_name(arguments[slot].name)
            taken = [self._gradient, "len", *(each.variable for each in self._saved.values())]
            variable = unused(f"{stem}_{attribute}" if attribute else stem, taken)
            self._saved[slot, attribute] = Saved(variable, slot, attribute)
        return ast.Name(self._saved[slot, attribute].variable)

    def _callee(self, call: ast.Call, depth: int) -> ast.expr:
        is_open = any(isinstance(operand, ast.Starred) for operand in call.args)
        keywords = tuple(str(keyword.arg) for keyword in call.keywords)

        def use(name: str, role: str) -> None:
            count = None if is_open else len(call.args)
            self._uses.append(Use(name, role, self._place(call), count, keywords))

        variables = (*self._arguments, self._gradient, self._result)
        match call.func:
            case ast.Name("len"):
                return call.func
            case ast.Name(name):
                use(name, "function")
                return self._in_module("_ops", name)
            case ast.Attribute(ast.Name(module), name) if module not in variables:
                if not module.startswith("_"):
                    use(f"{module}.{name}", "function")
                elif module.startswith("__") or not is_identifier(module):
                    hint = "a module of helpers starts with one underscore"
                    raise self._problem(call, f"`{module}` cannot name a module", hint)
                return self._in_module(module, self._member(call, name))
            case ast.Attribute(owner, name):
                if name.endswith("_"):
                    hint = "others may still need the tensor: use the operator that makes a new one"
                    raise self._problem(call, "a formula cannot change a tensor in place", hint)
                use(self._member(call, name), "method")
                return ast.Attribute(self._visit(owner, depth), name)
        raise self._problem(call, "only an operator can be called", _FORMULA)

    def _member(self, node: ast.expr, name: str) -> str:
        if name.startswith("__"):
            raise self._problem(node, f"a formula cannot use `{name}`", _FORMULA)
        return name

    def _in_module(self, module: str, name: str) -> ast.expr:
        self._modules.add(module)
        return ast.Attribute(ast.Name(f"__{module}"), name)
