import re
from textwrap import dedent, indent

import pytest

from support import opsmith

NUMPY_STYLE = "doc: |\n  Do it.\n\n  Parameters\n  ---\n  x : int\n      Any.\n"
DOC = "doc: |\n  Do it.\n\n  Args:\n      x: The input.\n"
LIKE = "func: f(Tensor x) -> Tensor\n" + DOC
METHOD = "func: f(Tensor self) -> int\ndoc: F.\n"
PLAIN = "func: f(int x) -> int\n"


def library(*entries, arrays="own"):
    body = "".join("  - " + indent(entry, "    ").lstrip() for entry in entries)
    return f"library: lib\narrays: [{arrays}]\nops:\n{body}"


@pytest.fixture
def check(tmp_path):
    def run(*texts):
        paths = [tmp_path / f"ops{index}.yaml" for index in range(len(texts))]
        for path, text in zip(paths, texts, strict=True):
            path.write_bytes(text if isinstance(text, bytes) else text.encode())
        return opsmith("check", *paths)

    return run


FAULTS = [
    (library("func: f(Tensr x) -> int\n" + DOC), "Tensr", "did you mean `Tensor`"),
    (library("func: >-\n  f(int x,\n  flot y) -> int\n" + DOC), "flot", "did you mean `float`"),
    (library('func: "f(str x=\\"a\\", flot y) -> int"\n' + DOC), "flot", "unknown type"),
    (library(PLAIN + DOC + "dispach: {CPU: k}\n"), "dispach", "did you mean `dispatch`"),
    (library(PLAIN + DOC + "dispatch: {GPU: k}\n"), "GPU", "unknown device"),
    (library(PLAIN + DOC + "dispatch: {CPU: k();}\n"), "k();", "cannot name a kernel"),
    (library(PLAIN + DOC + "func: g() -> ()\n"), "func: g", "the key `func` is repeated"),
    (library(PLAIN + DOC + "equals: g(x)\n"), "g(x)", "no function `g`"),
    (library(PLAIN + DOC + "equals: x + yy\n"), "yy", "unknown name `yy`"),
    (library(PLAIN + DOC + "equals: f(x) + 1\n"), "f(int", "defined by itself"),
    (library(PLAIN + DOC + "equals: x.__class__\n"), "x.__class", "cannot use `__class__`"),
    (library(PLAIN + DOC + "equals: x + 1\ndispatch: {CPU: k}\n"), "x + 1", "stands in for"),
    (
        library(METHOD + "variants: method\nlayouts: [strided]\n"),
        "[strided",
        "only a `Sparse` kernel",
    ),
    (
        library(METHOD + "variants: method\ndispatch: {Sparse: k}\nlayouts: [cso]\n"),
        "cso",
        "unknown layout",
    ),
    (library(PLAIN), "f(int", "has no doc"),
    (library(PLAIN + "doc: Do it.\n"), "Do it", "no description of `x`"),
    (library(PLAIN + DOC + "      y: Other.\n"), "y: Other", "`y`, which is no parameter"),
    (library(PLAIN + NUMPY_STYLE + "\n  Retruns\n  ---\n"), "Retruns", "unknown section `Retruns`"),
    (library(PLAIN + NUMPY_STYLE + "  y : int\n      Y.\n"), "y : int", "`y`, which is no"),
    (library(PLAIN + DOC + "added: since 2\n"), "since", "is no version"),
    (library(PLAIN + DOC + "changed: 2\n"), "2\n", "must map versions"),
    (library(PLAIN + DOC + "\n  Lost words.\n"), "Lost", "belongs to no section"),
    (library(PLAIN + DOC + "\n  Retruns:\n      It.\n"), "Retruns", "did you mean `Returns:`"),
    (
        library(PLAIN + DOC.replace("|", ">").replace("\n\n", "\n").replace("    x", "x")),
        ">",
        "folded",
    ),
    (library(LIKE), "f(Tensor", "there is no `result`"),
    (library(LIKE + "result: like(x, strides=x)\n"), "x)", "expected a MemoryFormat"),
    (library(LIKE + "result: like(x, strides=keep(x))\n"), "keep", "cannot read this as strides"),
    (library(LIKE + "result: like(x, dtype=real(y))\n"), "y)", "unknown dtype `y`"),
    (library(LIKE + "result: like(x)\ndtypes: {promote(y): all}\n"), "y)", "no parameter `y`"),
    (library("func: f(int... x, int y) -> int\n" + DOC), "x,", "only positional parameter"),
    (library("func: f(object x) -> int\n" + DOC), "x)", "C++ has no `object`"),
    (library("func: f(Iterator x) -> int\n" + DOC), "Iterator", "a parameter cannot have"),
    (library("func: f(Index x) -> int\n" + DOC, arrays="numpy"), "f(", "needs a Tensor class"),
    (library(PLAIN + DOC + "dispatch: {Python: f}\n"), "f}", "cannot name a kernel"),
    (library("func: f(Index x) -> int\ndispatch: {Python: a.f}\n" + DOC), "x)", "cannot take"),
    (library(LIKE + "result: like(y)\n"), "y)", "no parameter `y`"),
    (library(LIKE + "result: like(x, dtype=flot32)\n"), "flot32", "did you mean `float32`"),
    (library(LIKE + 'result: "[x.shape[0] ** 2]"\n'), "x.shape", "cannot read this as a size"),
    (library(LIKE + "result: __import__('os')\n"), "__import__", "unknown kind of rule"),
    (library(LIKE + "result: [*x.shape[:-1], 2]\n"), ".shape", "put the whole value in quotes"),
    (library(LIKE + "result: like(x)\ndtypes: [double]\n"), "double", "did you mean `float64`"),
    (library(PLAIN + DOC + "result: like(x)\n"), "like", "returns no new Tensor"),
    (library(PLAIN + DOC + "choices: {x: [a]}\n"), "[a]", "no choices for `int x`"),
    (library('func: f(str x="b") -> ()\nchoices: {x: [a]}\n' + DOC), "[a]", "not among its"),
    (library(PLAIN + DOC + "variants: method\n"), "method", "needs a `self`"),
    (library(PLAIN + DOC + 'operator: "+++"\n'), '"+++"', "unknown operator"),
    (library(PLAIN + DOC + "deprecated: true\n"), "true", "takes a message"),
    (library(PLAIN + DOC + "python_module: ../up\n"), "../up", "cannot name a submodule"),
    (library("func: f(int y=1, int x) -> ()\n" + DOC + "      y: Y.\n"), "x) ->", "has no default"),
    (library(PLAIN + DOC, "func: f(float x) -> int\n"), "f(float", "declared twice"),
    (library(PLAIN + DOC, "func: f.b(SymInt x) -> int\n"), "f.b", "can never match"),
    (library("func: float32(int x) -> ()\n" + DOC), "float32", "is taken"),
    (library("func: _calls(int x) -> ()\n" + DOC), "_calls", "is taken"),
    (
        library("func: f(Tensor self) -> ()\nvariants: method\ndoc: F.\n", arrays="numpy"),
        "f(T",
        "no Tensor class",
    ),
    (library(PLAIN + DOC, arrays="mlx"), "mlx", "unknown kind of array"),
    (library(PLAIN + DOC).replace("library: lib", "library: ../lib"), "../lib", "cannot name"),
    (library(PLAIN + DOC).replace("  - func", "\t- func"), "\t", "a tab indents"),
    (library(LIKE + "result: like\n"), "like", "`like` needs arguments"),
    (library(METHOD + "variants: method, out\n"), "method,", "only a function takes `out=`"),
    (library(METHOD + "variants: method\npython_module: m\n"), "f(T", "in a submodule"),
    (library(METHOD.replace("f(", "__repr__(") + "variants: method\n"), "__repr", "return `str`"),
    (
        library("func: f(Tensor? x) -> Tensor\nresult: [1]\n" + DOC, arrays="torch"),
        "f(T",
        "which kind",
    ),
    (
        library("func: h.a() -> int\ndoc: H.\n", "func: h_a() -> int\ndoc: H.\n"),
        "h_a",
        "C++ name `h_a`",
    ),
    (
        library("func: f(str x) -> ()\nchoices: {x: [a]}\n" + DOC, "func: FX() -> ()\ndoc: F.\n"),
        "FX",
        "C++ name `FX`",
    ),
    (library(PLAIN + DOC + "operator: *\n"), "\n", "put the whole value in quotes"),
    ("ops:\n\xa0 - func: a\n    doc: b\n", ": b", "line 2 has a non-breaking space"),
    ("backend: X\nsupported: [abs]\n", "backend", "declares no operator schemas"),
    ("- abs\n- add\n", "- abs", "declares no operator schemas"),
    ("ops: []\n---\nlibrary: b\n", "library", "second YAML document"),
    ("ops: [a\x00]\n", "\x00", "control characters"),
    ("ops: " + "[" * 40 + "]" * 40, "[[[", "nested deeper"),
    (library(METHOD + "variants: setter\n"), "setter", "cannot be a setter"),
    (library(LIKE + "result: like(x)\ndispatch: {Sparse: f}\n"), "f(T", "cannot be the dense one"),
    (library("func: f(Tensor x) -> ()\ndispatch: {Sparse: g}\n" + DOC), "f(T", "a `Sparse` kernel"),
]
FAULTS += [
    (library(LIKE + f"result: like(x)\nderivatives:{formula}\n"), points_at, message)
    for formula, points_at, message in [
        (" grad", "grad", "must map parameters to formulas"),
        ("\n  y: grad", "y:", "no tensor parameter `y`"),
        ("\n  x: grad * reslt", "reslt", "did you mean `result`"),
        ("\n  x: x * 2", "x * 2", "does not use `grad`"),
        ("\n  x: 2 * g(grad)", "g(grad)", "has no function `g`"),
        ("\n  x: f(grad, 2)", "f(grad", "does not take these arguments"),
        ("\n  x: grad.twist()", "grad.twist", "has no method `twist`"),
        ("\n  x: grad.mul_(2)", "grad.mul_", "in place"),
        ("\n  x: grad.__class__", "grad.__", "cannot use `__class__`"),
        ("\n  x: __import__(grad)", "__import__", "has no function `__import__`"),
        ("\n  x: f([g for g in grad])", "[g for", "cannot hold this"),
        ("\n  x: >-\n    grad *\n    nothing", "nothing", "unknown name `nothing`"),
    ]
]
FAULTS += [
    (library(LIKE + keys, arrays="numpy"), points_at, message)
    for keys, points_at, message in [
        ("result: like(x)\nshapes: [n]\n", "[n]", "must map tensors to patterns"),
        ("result: like(x)\nshapes: {y: [n]}\n", "y:", "no parameter of the type Tensor"),
        ('result: like(x)\nshapes: {x: "[n, ...]"}\n', "...", "can only come first"),
        ("result: like(x)\nshapes: {x: [-1]}\n", "-1]", "no length is negative"),
        ("result: like(x)\nshapes: {x: [n * n]}\n", "[n *", "nothing binds `n`"),
        ("result: like(x)\nshapes: {x: [n + m, n - m]}\n", "[n +", "form a cycle"),
        ('result: "[m]"\nshapes: {x: [n]}\n', "m]", "`m`"),
        ('result: "[..., n]"\nshapes: {x: [n]}\n', "...", "nothing binds `...`"),
        ("result: reduce(x, 1)\nshapes: {x: [n]}\n", "reduce", "contradicts `shapes`"),
        ('result: "[x.shape[2]]"\nshapes: {x: [n]}\n', '"[x', "contradicts `shapes`"),
        ("result: like(x) if x\n", "like", "only an optional result"),
        ('result: "[dynamic(3)]"\n', "dynamic", "cannot read this"),
        ('result: "[dynamic()]"\nvariants: out\n', "f(T", "do not apply"),
        ("result: like(x)\nconventions: scipy\n", "scipy", "unknown conventions"),
    ]
]
TREE = "classes: {Tree: {doc: T.}}\n"
STRUCT = "args: {x: X.}\nstructs:\n  S: {fields: [%s], doc: S.}\n"
FAULTS += [
    (library(entry, arrays="numpy") + types, points_at, message)
    for entry, types, points_at, message in [
        ("func: f(Tre x) -> ()\n" + DOC, TREE, "Tre", "did you mean `Tree`"),
        (PLAIN + DOC, "classes: [Tree]\n", "[Tree", "must map names"),
        (PLAIN + DOC, "classes: {Tree: {}}\n", "Tree", "has no `doc`"),
        (PLAIN + DOC, "classes: {Index: {doc: I.}}\n", "Index", "one of Opsmith's own types"),
        (PLAIN + DOC, "classes: {Any: {doc: A.}}\n", "Any", "`Any` is taken"),
        (PLAIN + DOC, "classes: {f: {doc: A.}}\n", "f(int", "`f` is taken"),
        (PLAIN + DOC, TREE + "enums: {Tree: {values: [a], doc: T.}}\n", "Tree", "declared twice"),
        (PLAIN + DOC, "enums: {E: {values: [a, b-c], doc: E.}}\n", "b-c", "cannot be a member"),
        ("func: f(E x=c) -> ()\n" + DOC, "enums: {E: {values: [a], doc: E.}}\n", "c)", "one of: a"),
        (PLAIN + DOC, STRUCT % "Tensor x", "Tensor", "a field cannot have the type"),
        (PLAIN + DOC, STRUCT % "int x, str x", "x]", "the field `x` is repeated"),
        (PLAIN + DOC, STRUCT % "int y", "S.", "no description of `y`"),
        (PLAIN + DOC, STRUCT % "'S? x'", "S:", "holds itself"),
        ("func: f(S x=S()) -> ()\n" + DOC, STRUCT % "int x", "f(S", "`S()` lacks `x`"),
        (
            "func: f(S self, int x) -> ()\nvariants: method\n" + DOC,
            STRUCT % "int x",
            "method",
            "a `self`",
        ),
        (PLAIN + DOC, "constants: {N: {type: int, value: 1.5, doc: N.}}\n", "1.5", "not a value"),
        (PLAIN + DOC + "variants: static\n", TREE, "static", "cannot be a static method"),
        ("func: __getstate__(Tree self) -> int\nvariants: method\n", TREE, "__get", "counterpart"),
        ("func: __iter__(Tree self) -> int\nvariants: method\ndoc: I.\n", TREE, "__iter", "`T[]`"),
    ]
]


@pytest.mark.parametrize(("text", "points_at", "message"), FAULTS, ids=[row[2] for row in FAULTS])
def test_an_error_points_at_its_cause_and_says_what_to_do(check, text, points_at, message):
    result = check(text)

    assert result.exit_code == 1
    ((line, column),) = re.findall(r"ops0\.yaml:(\d+):(\d+): error: ", result.stderr)
    assert (text.split("\n")[int(line) - 1] + "\n")[int(column) - 1 :].startswith(points_at)
    assert message in result.stderr
    assert "\n  help: " in result.stderr


def test_an_error_shows_its_line_with_a_caret(check):
    shown = check(library("func: f(Tensr x) -> int\n" + DOC)).stderr
    assert shown.split("\n")[1:3] == ["  4 |   - func: f(Tensr x) -> int", "    |             ^"]


def test_one_run_reports_every_error_of_every_file(check):
    first = library(LIKE + "result: like(y)\ndtypes: [f32]\nextra: 1\n", "func: g(\n")
    assert check(first, "ops: [", library("func: h() -> ()\n")).stderr.count(": error: ") == 6


def test_unreadable_files_are_named(check, tmp_path):
    assert "save it as UTF-8" in check("ops: []".encode("utf-16")).stderr
    assert "the file is empty" in check("# nothing\n").stderr
    assert "No such file" in opsmith("check", tmp_path / "absent.yaml").stderr
    assert "Is a directory" in opsmith("check", tmp_path).stderr


def test_aliases_that_multiply_are_refused(check):
    levels = [f"a{n}: &a{n} [{', '.join([f'*a{n - 1}'] * 10)}]" for n in range(1, 12)]
    assert "expands to more than" in check("\n".join(["a0: &a0 x", *levels])).stderr


def test_a_foreign_entry_that_cannot_be_bound_is_skipped_with_its_reason(check):
    result = check(
        dedent("""\
            - {func: "good(Tensor x) -> Tensor", tags: core}
            - func: bad(Storage s) -> ()
            - op: elsewhere.out
        """)
    )

    assert result.exit_code == 0
    assert "ops0.yaml:2:13: skipped: bad: unknown type `Storage`" in result.stderr
    (summary,) = [line for line in result.stderr.split("\n") if line.startswith("note:")]
    assert "unused keys: tags" in summary
    assert "1 `op:` entries" in summary


def test_only_a_later_file_may_replace_an_entry_and_only_a_foreign_one(check):
    foreign, own = "- func: f(int x) -> int\n", library(PLAIN + DOC)
    assert check(foreign, own).exit_code == 0
    assert check(foreign, foreign).exit_code == 0
    for texts in [(own, foreign), (own, own)]:
        assert "declared twice" in check(*texts).stderr
