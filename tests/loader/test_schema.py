import math

import pytest
import torch
import yaml

from opsmith_gen.loader.schema import SchemaError, parse_schema
from opsmith_gen.model.schema import Constant
from support import PYTORCH_FILE

SPELLINGS = [
    "blend(Tensor a,Tensor b , float t = 0.5 )->Tensor",
    "gate(Tensor! out, Tensor input, Tensor!? scratch) -> ()",
    "mylib::append(Tensor(cache!) cache, Tensor(k_new!)? fresh=None) -> Tensor?",
    "regroup(Tensor[] parts, str[][] keys, int[][] lengths, Tensor[]? extra=None) -> (Tensor[])",
    "limits(float floor=0., float? eps=1e-5, str? mode='fast', int[2] pad=1) -> int[]",
    "range_out(Tensor output, Tensor lengths) -> Tensor",
    "split_scale.out(Tensor x, *, Tensor(a!) values, Tensor(b!) scales) -> ()",
    "chunks(Tensor(a -> *) self, Tensor(b!)[] into, int n=-2) -> (Tensor(a)[] parts, int count)",
    "quoted(str a=\"x\\\"y\", str b='\\\\', str c='\\n\\101') -> ()",
    "e1.e2(int e3=1, float e4=1E+3) -> ()",
]


@pytest.fixture(scope="module")
def real_schemas():
    entries = yaml.load(PYTORCH_FILE.read_text(), Loader=yaml.CSafeLoader)
    unknown = ("Storage ", "Stream ", "QScheme")
    return [e["func"] for e in entries if not any(word in e["func"] for word in unknown)]


def as_torch_prints(type_):
    if type_.element:
        return f"{type_.name.title()}[{as_torch_prints(type_.element)}]"
    ints = ("SymInt", "DeviceIndex", "ScalarType", "Layout", "MemoryFormat")
    names = {"Scalar": "number", "SymBool": "bool"} | dict.fromkeys(ints, "int")
    return names.get(type_.name, type_.name)


def assert_agrees_with_torch(text):
    ours, theirs = parse_schema(text), torch._C.parse_schema(text)
    assert ours.full_name == ".".join(filter(None, [theirs.name, theirs.overload_name]))
    assert [(r.name, as_torch_prints(r.type)) for r in ours.returns] == [
        (r.name, str(r.type)) for r in theirs.returns
    ]
    for mine, other in zip(ours.arguments, theirs.arguments, strict=True):
        assert (mine.name, as_torch_prints(mine.type)) == (other.name, str(other.type))
        assert (mine.keyword_only, mine.mutable) == (other.kwarg_only, other.is_write)
        assert (mine.default is not None) == other.has_default_value()
        if mine.default and not isinstance(value := mine.default.value, Constant):
            if isinstance(value, int) and mine.type.required.size:
                value = (value,) * mine.type.required.size
            assert (list(value) if isinstance(value, tuple) else value) == other.default_value


@pytest.mark.parametrize("text", SPELLINGS)
def test_a_spelling_parses_as_torch_parses_it(text):
    assert_agrees_with_torch(text)


def test_real_schemas_parse_as_torch_parses_them(real_schemas):
    assert len(real_schemas) == 2580
    for text in real_schemas:
        assert_agrees_with_torch(text)


def test_a_schema_prints_back_to_what_was_parsed(real_schemas):
    for text in [*SPELLINGS, *real_schemas, "f(int a, /, None b=None, *, Size c) -> Size"]:
        assert parse_schema(str(parse_schema(text))) == parse_schema(text)


def test_hexadecimal_and_negative_zero_keep_their_values():
    cap, floor = parse_schema("f(int cap=0x7FFF, float floor=-0.0) -> ()").arguments
    assert cap.default.value == 32767
    assert math.copysign(1, floor.default.value) == -1


@pytest.mark.parametrize(
    ("text", "points_at", "message"),
    [
        ("f(Tensr x) -> ()", "Tensr", "unknown type `Tensr`"),
        ("f(int x, int x) -> ()", "x) ", "`x` is repeated"),
        ("f(int x int y) -> ()", "int y", "expected `,` or `)`"),
        ("f(int x=0.5) -> ()", "0.5", "not a default for the type `int`"),
        ("f(int x=None) -> ()", "None", "not a default"),
        ("f(int x=9223372036854775808) -> ()", "922", "not a default"),
        (f"f(float x={'9' * 5000}) -> ()", "999", "expected a default"),
        ('f(str x="open) -> ()', '"open', "expected a default"),
        ("f(*, int x, /) -> ()", "/", "out of place"),
        ("f(int[0] x) -> ()", "0]", "a size from 1"),
        ("f(int größe) -> ()", "größe", "the parameter's name"),
        ("f(...) -> ()", "...", "not supported"),
        ("f((int, int) x) -> ()", "(int,", "tuple types"),
        ("f() -> int, int", ", int", "the end of the schema"),
        ("f() -> TensorOrScalar", "TensorOr", "a result cannot"),
        ("f(int" + "[]" * 9 + " x) -> ()", "int", "marks or more"),
    ],
)
def test_a_bad_schema_is_refused_at_the_fault(text, points_at, message):
    with pytest.raises(SchemaError) as refusal:
        parse_schema(text)
    assert message in refusal.value.message
    assert text[refusal.value.offset :].startswith(points_at)
