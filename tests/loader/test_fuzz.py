"""Seeded fuzzing of the three parsers. OPSMITH_FUZZ multiplies the number of cases."""

import ast
import json
import os
import random
import re

import pytest
import torch

from declarations import random_schema
from opsmith_gen import generate
from opsmith_gen.diagnostics import Report
from opsmith_gen.loader.schema import SchemaError, parse_schema
from opsmith_gen.model.schema import Constant

SCALE = int(os.environ.get("OPSMITH_FUZZ", "1"))
SCHEMA_TOKENS = [*"()[],*/?!=-.|'\"\\ \n#:", "->", "::", "...", "0", "1e9", "0x1F", "1e999", "007"]
SCHEMA_TOKENS += [
    "Tensor",
    "int",
    "None",
    "self",
    "inf",
    "nan",
    "é",
    "٣",
    "\0",
    "(a)",
    "1_0",
    "[2]",
]
EXPRESSION_TOKENS = [*"()[],*/%+-.:=<~@'{} \n", "//", "**", "x", "w", "n", "dims", "grad", "result"]
EXPRESSION_TOKENS += ["0", "-1", "1.5", "1j", "9" * 30, "None", "True", "...", "'a'", "b''", "f''"]
EXPRESSION_TOKENS += ["shape", "len", "min", "dtype", "lambda", "if", "not", "é", "f", "_m", "like"]
EXPRESSIONS = {
    "result": [
        "like(x, dtype=promote(x, w), strides=follow(x, w))",
        "reduce(x, dims, True, dtype=dtype or floating(x.dtype))",
        "broadcast(x, w, strides=preserve(x))",
        "[*x.shape[:-1], max(x.shape[-1] + 2 * n, len(dims)) // 3, *dims[1:], x.numel() % x.ndim]",
    ],
    "derivatives": [
        "f(grad * x, w, n, dims=dims[:1]) if n > 0 else -grad / result.sum(x.ndim - 1)",
        "_m.of(grad, x.shape, w.stride(), *[len(dims), 'a', None])",
    ],
}


def mutated(chooser, text, tokens):
    parts = re.findall(r"\w+|->|\W", text)
    for _ in range(chooser.choice([1, 1, 2, 3])):
        at = chooser.randrange(len(parts) + 1)
        new = chooser.choice([[], [chooser.choice(tokens)], chooser.sample(parts, 1)])
        parts[at : at + chooser.choice([0, 1, 1])] = new
    return "".join(parts)


def schemas(count):
    chooser = random.Random(0)
    for _ in range(count):
        text = random_schema(chooser, "f")
        yield text
        yield mutated(chooser, text, SCHEMA_TOKENS)


def test_a_schema_is_refused_at_a_place_or_prints_back_to_itself():
    parsed = 0
    for text in schemas(4000 * SCALE):
        try:
            schema = parse_schema(text)
        except SchemaError as error:
            offset = error.offset
        else:
            offset, parsed = 0, parsed + 1
            assert repr(values(parse_schema(str(schema)))) == repr(values(schema)), text
            assert str(parse_schema(str(schema))) == str(schema)
        assert 0 <= offset <= len(text)
    assert parsed > 4000


def values(schema):
    return [a.default and a.default.value for a in schema.arguments]


def test_what_torch_takes_too_has_the_same_arguments():
    compared = 0
    for text in schemas(4000 * SCALE):
        try:
            ours, theirs = parse_schema(text), torch._C.parse_schema(text)
        except (SchemaError, RuntimeError, ValueError, IndexError):
            continue
        compared += 1
        assert [(a.name, a.keyword_only, a.mutable) for a in ours.arguments] == [
            (a.name, a.kwarg_only, a.is_write) for a in theirs.arguments
        ], text
        assert len(ours.returns) == len(theirs.returns) - text.strip().endswith("None"), text
        for mine, other in zip(ours.arguments, theirs.arguments, strict=True):
            assert (mine.default is not None) == other.has_default_value(), text
            value = mine.default and mine.default.value
            # torch reads hexadecimal as 0, and has its own forms of constants and devices.
            if mine.default and not isinstance(value, Constant) and "0x" not in mine.default.text:
                size = mine.type.size if isinstance(value, int) else None
                expected = [value] * size if size else json.loads(json.dumps(value))
                assert mine.type.base == "Device" or expected == other.default_value, text
    assert compared > 1500


def emitted(path, document):
    """Whether the library has no errors. If so, all its Python must be Python."""
    path.write_text(json.dumps(document, ensure_ascii=False))
    report = Report()
    api = generate.analyse([path], "lib", report)
    for part in () if report.failed else generate.PARTS:
        for name, text in generate.emit(part, api).items():
            if name.endswith((".py", ".pyi")):
                compile(ast.parse(text), name, "exec")
    return not report.failed


def test_a_foreign_file_loses_only_its_bad_entries(tmp_path):
    texts = [text.replace("f", f"f{i}", 1) for i, text in enumerate(schemas(300 * SCALE))]
    entries = [
        {"func": text, "variants": "function, method"[: 8 if i % 3 else None]}
        for i, text in enumerate(texts)
    ]
    assert emitted(tmp_path / "ops.yaml", entries)

    api = generate.analyse([tmp_path / "ops.yaml"], "lib", report := Report())
    operators = (s.operator for function in api.functions for s in function.signatures)
    bound = {operator.schema.full_name for operator in operators if operator.foreign}
    skipped = [each for each in report.diagnostics if each.severity == "skipped"]
    assert len(bound) + len(skipped) == len(entries)
    # Every other text is undamaged, and is bad only as a method without a `self`.
    assert {f"f{i}" for i in range(0, len(texts), 2) if i % 3} <= bound


@pytest.mark.parametrize("key", EXPRESSIONS)
def test_an_expression_is_refused_or_gives_code(key, tmp_path):
    chooser, accepted = random.Random(0), 0
    func = "f(Tensor x, Tensor w, int n, int[] dims, ScalarType? dtype=None) -> Tensor"
    header = {"arrays": ["torch"], "args": dict.fromkeys(["x", "w", "n", "dims", "dtype"], "Any.")}
    for _ in range(500 * SCALE):
        text = mutated(chooser, chooser.choice(EXPRESSIONS[key]), EXPRESSION_TOKENS)
        entry = {"func": func, "doc": "F.", "result": "like(x)"}
        entry[key] = text if key == "result" else {"x": text}
        accepted += emitted(tmp_path / "ops.yaml", header | {"ops": [entry]})
    assert accepted > 20
