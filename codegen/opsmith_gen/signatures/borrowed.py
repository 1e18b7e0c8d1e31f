"""The annotations of a signature for borrowed arrays, whose results depend on the arguments'."""

from collections import Counter
from collections.abc import Container
from typing import NamedTuple, TypeAlias

from .. import typetable
from ..model.library import Operator
from ..model.rules import DTypeRule
from ..model.schema import TENSOR, Return
from ..typetable.dtypes import DEFAULT_DTYPE, DTYPES, Category
from ..typetable.kinds import ArrayKind
from .api import Parameter, Signature
from .cases import Case, open_results


class Variable(NamedTuple):
    """A type variable, with the annotation that bounds it or else the types that it can be."""

    name: str
    bound: str
    constraints: str = ""


# Says which arrays have the same type: the index of a dtype group, the name of an argument that
# is in none, or a rule that no argument's type decides. None for what is no array.
_Source: TypeAlias = int | str | DTypeRule | None
_UNKNOWN = DTypeRule("function")
_SHARED = "the inputs of a case"


class Annotator:
    """Annotates all calls of a signature, or only those of a case.

    The groups in `untold` take any array, for the sake of dtypes that NumPy's stubs cannot tell.

    Attributes:
        parameters: The annotation of each of the signature's `parameters`.
        arrays: For each result, the annotation of an array in it.
    """

    def __init__(
        self,
        signature: Signature,
        kind: ArrayKind,
        case: Case | None = None,
        untold: Container[int] = (),
    ) -> None:
        self._untold = untold
        self._signature = signature
        self._operator: Operator = signature.operator
        self._kind = kind
        self._case = case or Case(signature, (), (), {})
        self._shared = {self._group_or_name(name) for name in self._case.inputs}
        self._variables: dict[int | str, Variable] = {}
        # A result can use a type variable only if a parameter binds it.
        results = [self._result_source(i, r) for i, r in enumerate(self._operator.schema.returns)]
        sources = [self._parameter_source(p, results) for p in signature.parameters]
        uses = Counter([*sources, *results])
        for source in dict.fromkeys(sources):
            is_one_dtype = source == _SHARED and len(self._case.dtypes) == 1
            if isinstance(source, int | str) and uses[source] > 1 and not is_one_dtype:
                self._variables[source] = self._variable(source)
        self.variables = tuple(self._variables.values())
        self.parameters = tuple(
            typetable.annotation(p.type, p.choices, self._array(source, is_result=False))
            for p, source in zip(signature.parameters, sources, strict=True)
        )
        self.arrays = [self._array(source, is_result=True) for source in results]

    def _group_or_name(self, name: str) -> int | str:
        group = self._operator.group_of(name)
        return name if group is None else group

    def _argument_source(self, name: str) -> _Source:
        if not self._kind.shows_dtype:
            return "any array"
        source = self._group_or_name(name)
        if source in self._shared:
            return _SHARED
        if isinstance(source, int) and (source in self._untold or not self._scalars(source)):
            return _UNKNOWN
        if source == name and self._operator.schema.argument(name).type.required.element:
            # The arrays of such a list may differ in dtype, and mypy then solves no variable.
            return _UNKNOWN
        return source

    def _parameter_source(self, parameter: Parameter, results: list[_Source]) -> _Source:
        if not parameter.type.row.is_array:
            return None
        if not self._signature.is_out(parameter):
            return self._argument_source(parameter.argument.name)
        return results[0] if len(set(results)) == 1 else _UNKNOWN

    def _result_source(self, index: int, result: Return) -> _Source:
        if result.type.base != "Tensor":
            return None
        if not self._kind.shows_dtype:
            return "any array"
        if index in self._case.results:
            dtype = self._case.results[index]
            return DTypeRule("fixed", (dtype,)) if dtype else _SHARED
        operator = self._operator
        argument = operator.schema.returned_argument(result)
        if self._signature.in_place:
            argument = operator.schema.arguments[0]
        if argument:
            return self._argument_source(argument.name)
        if (viewed := operator.schema.viewed_argument(result)) and viewed.type == TENSOR:
            return self._argument_source(viewed.name)
        rule = operator.rules_by_result.get(index)
        if rule is None or index in open_results(self._signature):
            return _UNKNOWN
        if rule.dtype.kind == "same":
            return self._argument_source(rule.dtype.names[0])
        return DTypeRule("fixed", rule.dtype.names or (DEFAULT_DTYPE,))

    def _scalars(self, source: _Source) -> list[str]:
        """Empty if the array may have any dtype."""
        names: tuple[str, ...] = ()
        if isinstance(source, int):
            names = self._operator.groups[source].dtypes
        elif isinstance(source, DTypeRule):
            names = source.names
        elif source == _SHARED:
            names = self._case.dtypes
        return [numpy for name in names if (numpy := DTYPES[name].numpy)]

    def _variable(self, source: int | str) -> Variable:
        if not self._kind.shows_dtype:
            return Variable("_Array", "")
        scalars = self._scalars(source) or ["np.generic"]
        stem = variable_stem(scalars)
        if source == _SHARED and len(self._shared) > 1:
            # The binding takes mixed dtypes here, which a mere bound would let a checker join.
            return Variable(f"_Same{stem}T", "", ", ".join(scalars))
        taken = sum(variable.name.startswith(f"_{stem}T") for variable in self._variables.values())
        return Variable(f"_{stem}T{taken + 1 if taken else ''}", " | ".join(scalars))

    def _array(self, source: _Source, *, is_result: bool) -> str:
        variable = self._variables.get(source) if isinstance(source, int | str) else None
        if protocol := self._kind.protocol:
            return (
                "_Array" if is_result else f"{protocol.name}[{'_Array' if variable else 'object'}]"
            )
        scalar = variable.name if variable else " | ".join(self._scalars(source))
        return f"{self._kind.generic}[{scalar or 'Any'}]"


def variable_stem(scalars: list[str]) -> str:
    """An editor shows a variable's name, which is made of its dtypes or of their categories."""
    stem = _joined(scalars)
    for each in Category:
        members = [d.numpy for d in DTYPES.values() if d.numpy and d.category is each]
        stem = stem.replace(_joined(members), each.name.title())
    return stem


def _joined(scalars: list[str]) -> str:
    return "".join(name.removeprefix("np.").title().rstrip("_") for name in scalars)
