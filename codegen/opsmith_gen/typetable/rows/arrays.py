"""The rows of tensors, and of the other types that take arrays or nested sequences."""

from ..columns import Row, Shorthand
from ..definition import Definition
from ..samples import NONE, TENSORS, Items, literal, nested_samples
from .plain import INTS, NUMBER, NUMBERS

_ARRAYS = frozenset({"Tensor", "ndarray", "other DLPack"})
_ARRAY_LIKE = Shorthand(
    "ArrayLike", "A number, an array of any library, a buffer, or nested sequences of those."
)

ARRAYS = {
    "Tensor": Row(
        annotation="{tensor}",
        result_annotation="{tensor}",
        expected="Tensor",
        atoms=frozenset({"Tensor"}),
        cpp="opsmith::Tensor",
        converter="tensor_type",
        code="T",
        torch="Tensor",
        is_handle=True,
        is_array=True,
        is_differentiable=True,
        is_passed_to_python=True,
        samples=TENSORS,
    ),
    "TensorLike": Row(
        annotation="{tensor}",
        expected="ArrayLike",
        atoms=NUMBERS | {"Tensor", "ndarray", "nested", "buffer", "Size"},
        imports={"ArrayLike": "numpy.typing"},
        shorthand=_ARRAY_LIKE,
        converter="tensor_like_type",
        is_declarable=False,
        is_handle=True,
        is_array=True,
        samples=(*TENSORS, *nested_samples({"float"})[:1]),
        item="Scalar",
    ),
    "TensorOrScalar": Row(
        annotation=f"{{tensor}} | {NUMBER}",
        expected="Tensor | Scalar",
        atoms=NUMBERS | {"Tensor"},
        cpp="opsmith::Tensor",
        converter="operand_type",
        code="T",
        is_handle=True,
        is_array=True,
        becomes_tensor=True,
        is_differentiable=True,
        is_passed_to_python=True,
        samples=TENSORS,
    ),
    "ndarray": Row(
        annotation="NDArray[Any]",
        result_annotation="NDArray[Any]",
        run_time_annotation="np.ndarray",
        expected="numpy.ndarray",
        atoms=frozenset({"ndarray"}),
        spellings={"NDArray[Any]": "numpy.ndarray"},
        cpp="opsmith::Tensor",
        cpp_result="opsmith::AsNumPy",
        converter="ndarray_type",
        is_handle=True,
        becomes_tensor=True,
        can_be_saved=False,
    ),
    "Index": Row(
        annotation="_Subscript | tuple[_Subscript, ...]",
        expected="Index",
        atoms=INTS | {"np.bool_", "None", "Tensor", "ndarray", "slice", "nested ints"},
        imports={"slice": "builtins", "EllipsisType": "types"},
        definition=Definition(
            "_Subscript",
            "{_Positions: TypeAlias = int | np.integer | np.bool_ | Tensor | NDArray[Any]"
            " | Sequence[_Positions]}\n"
            "{_Subscript: TypeAlias = slice | EllipsisType | None | _Positions}",
        ),
        shorthand=Shorthand(
            "Index",
            "An int, a bool, a slice, `...`, None, a tensor, an ndarray, nested sequences of ints, "
            "or a tuple of those.",
        ),
        cpp="opsmith::Index",
        converter="index_type",
        needs_own_tensor=True,
        stands_alone=True,
        samples=(
            literal(0),
            *TENSORS,
            Items((literal(0),)),
            Items((literal(0), NONE), is_tuple=True),
        ),
        item="int",
    ),
    "Data": Row(
        annotation="_Data",
        expected="ArrayLike",
        atoms=NUMBERS | _ARRAYS | {"nested", "buffer"},
        definition=Definition(
            "_Data",
            "class {_SupportsArray}({Protocol}):\n"
            "    def __array__(self) -> {object}: ...\n\n"
            f"{{_Data: TypeAlias = {NUMBER} | _SupportsDLPack | _SupportsArray | Buffer"
            " | Sequence[_Data]}",
        ),
        shorthand=_ARRAY_LIKE,
        cpp="opsmith::Data",
        converter="data_type",
        reads_any_array=True,
        is_differentiable=True,
        samples=(*TENSORS, *nested_samples(NUMBERS)),
        item="Scalar",
    ),
    "DLPack": Row(
        annotation="_SupportsDLPack",
        result_annotation="CapsuleType",
        expected="SupportsDLPack",
        atoms=_ARRAYS,
        imports={"CapsuleType": "typing_extensions"},
        definition=Definition(
            "_SupportsDLPack",
            "class {_SupportsDLPack}({Protocol}):\n    def __dlpack__(self) -> {object}: ...",
        ),
        shorthand=Shorthand("SupportsDLPack", "Any array that has a `__dlpack__` method."),
        spellings={"CapsuleType": "~types.CapsuleType"},
        cpp="opsmith::Tensor",
        cpp_result="opsmith::AsDLPack",
        converter="dlpack_type",
        is_handle=True,
        reads_any_array=True,
        becomes_tensor=True,
        can_be_saved=False,
        samples=TENSORS,
    ),
    "Nested": Row(
        annotation="_Nested",
        result_annotation="Any",
        expected="nested Sequence[Scalar]",
        atoms=frozenset({"nested"}),
        definition=Definition("_Nested", f"{{_Nested: TypeAlias = Sequence[{NUMBER} | _Nested]}}"),
        shorthand=Shorthand("Nested", "A sequence of numbers, or of such sequences, to any depth."),
        spellings={"nested Sequence[Scalar]": "Nested"},
        cpp="opsmith::Nested",
        cpp_result="opsmith::AsNested",
        converter="nested_type",
        can_be_saved=False,
        samples=nested_samples(NUMBERS),
        item="Scalar",
    ),
    "Buffer": Row(
        annotation="Buffer | NDArray[Any] | np.generic",
        expected="Buffer",
        atoms=frozenset({"buffer", "ndarray", "np.bool_", "np.integer", "np.floating"}),
        imports={"Buffer": "typing_extensions"},
        shorthand=Shorthand(
            "Buffer", "Any object that offers its bytes through the buffer protocol."
        ),
        cpp="opsmith::Bytes",
        converter="buffer_type",
        can_be_saved=False,
    ),
}
