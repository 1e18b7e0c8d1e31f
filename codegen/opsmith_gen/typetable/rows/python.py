"""The rows that only a kernel in Python can take or return."""

from ..columns import Row
from ..samples import Plain

PYTHON = {
    "object": Row(
        annotation="object",
        result_annotation="object",
        expected="object",
        atoms=frozenset({"object"}),
        converter="object_type",
        is_python_only=True,
        is_passed_to_python=True,
        stands_alone=True,
        may_default_to_none=True,
        samples=(Plain("object", "object()", "object()"),),
    ),
    "Hook": Row(
        annotation="Callable[[{tensor}], {tensor} | None]",
        expected="Callable[[Tensor], Tensor | None]",
        atoms=frozenset({"function"}),
        imports={"Callable": "collections.abc"},
        spellings={"Callable": "~collections.abc.Callable"},
        converter="hook_type",
        needs_own_tensor=True,
        is_python_only=True,
        is_passed_to_python=True,
        stands_alone=True,
        samples=(Plain("function", "(lambda grad: None)", "function"),),
    ),
    "Module": Row(
        result_annotation="ModuleType",
        spellings={"ModuleType": "~types.ModuleType"},
        is_python_only=True,
    ),
    "Iterator": Row(
        result_annotation="Iterator[{tensor}]",
        imports={"Iterator": "collections.abc"},
        spellings={"Iterator": "~collections.abc.Iterator"},
        needs_own_tensor=True,
        is_python_only=True,
    ),
}
