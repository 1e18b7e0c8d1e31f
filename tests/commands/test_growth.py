"""No line of the generator runs a number of times that is quadratic in the size of its input."""

import difflib
import json
import sys
from collections import Counter

import pytest

from opsmith_gen.diagnostics import Report
from opsmith_gen.generate import analyse
from opsmith_gen.verify import interface, report
from opsmith_gen.verify.findings import Finding, Result
from support import ROOT, opsmith, run

SMALL = 50  # Enough that a hint is sought among some of the names, as for a large library.
WATCHED = (str(ROOT / "codegen"), difflib.__file__)
LIKE = {"func": "f@(Tensor x) -> Tensor", "result": "like(x)"}
OUT = {"func": "f.b@(Tensor x, int a@, *, Tensor(a!) out) -> Tensor(a!)"}

# `@` stands for the number of the repetition.
FAULTY = {
    "one missing operator": [LIKE | {"derivatives": {"x": "absent(grad)"}}],
    "many missing operators": [LIKE | {"derivatives": {"x": "g@(grad)"}}],
    "missing methods": [
        {"func": "f@(Tensor self) -> Tensor", "result": "like(self)", "variants": "method"}
        | {"derivatives": {"self": "grad.g@()"}}
    ],
    "wrong arguments": [LIKE | {"derivatives": {"x": "f@(grad, 1)"}}],
    "unknown types": [{"func": "f@(Tensr x) -> int"}],
    "unknown keys": [LIKE | {"key@": 1}],
    "repeats": [{"func": "f() -> int"}],
    "C++ names": [{"func": "f@() -> int"}, {"func": "g@() -> str", "dispatch": {"CPU": "f@"}}],
    "too many overloads": [LIKE | {"func": "f.a@(Tensor x, float a@) -> Tensor"}, OUT],
}
SOUND = {
    "plain": [LIKE | {"derivatives": {"x": "f@(grad)"}}],
    "warnings": [{"func": "f@() -> int", "dispatch": {"CPU, CUDA": "f@"}}],
    "descriptions": [{"func": "f@(int a@) -> int"}],
    "submodules": [{"func": "f@() -> (int p, int q)", "python_module": "m@"}],
}


def declare(folder, entries, count, arrays="own"):
    def repeated(item):
        return [json.loads(json.dumps(item).replace("@", f"{n:04}")) for n in range(count)]

    ops = [each | {"doc": "Do."} for entry in entries for each in repeated(entry)]
    args = dict.fromkeys(["x", "self", "out", *repeated("a@")], "Any.")
    path = folder / "ops.yaml"
    path.write_text(json.dumps({"library": "lib", "arrays": arrays, "args": args, "ops": ops}))
    return path


def lines_run(action):
    counts = Counter()

    def count(frame, event, _):
        counts[frame.f_code.co_filename, frame.f_lineno] += event == "line"
        return count

    earlier = sys.gettrace()
    sys.settrace(lambda frame, *_: count if frame.f_code.co_filename.startswith(WATCHED) else None)
    try:
        result = action()
    finally:
        sys.settrace(earlier)
    return counts, result


def assert_linear(prepare, small=SMALL):
    """`prepare(count)` gives the action to watch. Gives the result of the larger one."""
    (few, _), (many, result) = (lines_run(prepare(count)) for count in (small, 4 * small))
    assert many.total() > few.total()
    # A line may be reached only by the larger input, a few times for each entry.
    steep = {line: (few[line], n) for line, n in many.items() if n > 8 * few[line] + 16 * small}
    assert not steep
    return result


@pytest.mark.parametrize("name", FAULTY)
def test_check_with_an_error_in_every_entry(tmp_path, monkeypatch, name):
    monkeypatch.setattr("opsmith_gen.limits.OVERLOADS", 10)

    def prepare(count):
        path = declare(tmp_path, FAULTY[name], count)
        return lambda: opsmith("check", path)

    result = assert_linear(prepare)
    assert result.exit_code == 1
    assert max(map(len, result.stderr.splitlines())) < 500


def test_check_with_many_errors_in_one_doc(tmp_path, monkeypatch):
    monkeypatch.setattr("opsmith_gen.limits.PARAMETERS", 10)

    def prepare(count):
        doc = "Do.\n\nArgs:\n" + "".join(f"  a{n:04}: Any.\n" for n in range(count))
        text = "ops:\n- func: f() -> int\n  doc: |\n    " + doc.replace("\n", "\n    ")
        (tmp_path / "ops.yaml").write_text(text)
        return lambda: opsmith("check", tmp_path / "ops.yaml")

    assert "`a0000`, which is no parameter" in assert_linear(prepare).stderr


def test_a_slip_among_many_operators_still_gets_its_hint(tmp_path):
    entries = [LIKE | {"func": f"{name}(Tensor x) -> Tensor"} for name in ("f@", "z@", "scale_@")]
    slips = ["scale_0007x(grad)", "acale_0008(grad)"]
    entries.append(LIKE | {"func": "g@(Tensor x) -> Tensor"})
    path = declare(tmp_path, entries, 50)
    document = json.loads(path.read_text())
    for entry, slip in zip(document["ops"], slips, strict=False):
        entry["derivatives"] = {"x": slip}
    path.write_text(json.dumps(document))
    errors = opsmith("check", path).stderr
    assert ("`scale_0007`?" in errors, "`scale_0008`?" in errors) == (True, True)


@pytest.mark.parametrize("name", SOUND)
def test_generate(tmp_path, name):
    def prepare(count):
        path = declare(tmp_path, SOUND[name], count, "torch")
        return lambda: opsmith("generate", path, "-o", tmp_path / str(count))

    assert assert_linear(prepare).exit_code == 0


@pytest.mark.parametrize("new", ["g@(Tensor x) -> int", "f@(int x) -> int"])
def test_diff_with_a_break_in_every_entry(tmp_path, new):
    def prepare(count):
        old = declare(tmp_path, [LIKE], count).rename(tmp_path / "old.yaml")
        path = declare(tmp_path, [{"func": new}], count)
        return lambda: opsmith("diff", old, path)

    assert assert_linear(prepare, 10).exit_code == 1


def test_diff_splits_a_revisions_file_into_lines_once(tmp_path, monkeypatch):
    declare(tmp_path, FAULTY["unknown types"], SMALL)
    git = ["git", "-c", "user.name=A", "-c", "user.email=a@example.org"]
    for command in (["init"], ["add", "."], ["commit", "--no-gpg-sign", "-m", "Begin"]):
        run(*git, *command, cwd=tmp_path)
    monkeypatch.chdir(tmp_path)
    counts, result = lines_run(lambda: opsmith("diff", "HEAD:ops.yaml"))

    assert result.stderr.count("HEAD:ops.yaml:1:") == SMALL
    source = ROOT / "codegen/opsmith_gen/diagnostics.py"
    (line,) = [n for n, text in enumerate(source.read_text().split("\n"), 1) if "re.split" in text]
    assert 0 < counts[str(source), line] <= 3


def test_verify_with_a_fault_in_every_submodule(tmp_path):
    class Empty:
        def ask(self, *_, **__):
            return {"names": {}, "exports": [], "digest": None}

    def prepare(count):
        path = declare(tmp_path, SOUND["submodules"], count, "numpy")
        opsmith("generate", path, "-o", tmp_path, "--only", "stubs")
        api, result = analyse([path], None, Report()), Result("lib", 0)
        result.checkers = ["mypy"]
        result.limits = [Finding("crash", f"f{n}", "It died.") for n in range(count)]

        def action():
            interface.check(api, tmp_path / "lib", Empty(), result)
            return report.as_text(result), report.as_json(result)

        return action

    assert "Names that differ (600)" in assert_linear(prepare)[0]
