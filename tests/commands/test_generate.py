import os
import sys

import pytest

from support import FASTNORM, contents, edit, opsmith, run

FIRST = "- func: keep(int x) -> int\n"
SECOND = "- {func: 'sub_gone(int x) -> int', python_module: sub}\n"


@pytest.fixture
def ops(tmp_path):
    path = tmp_path / "ops.yaml"
    path.write_text(FIRST + SECOND)
    return path


@pytest.fixture
def generate(ops, tmp_path):
    return lambda *options, name="lib": opsmith(
        "generate", ops, "-o", tmp_path / "out", "--name", name, *options
    )


@pytest.mark.parametrize(
    ("options", "folders"),
    [
        ((), {"lib", "csrc/lib", "docs/lib"}),
        (("--only", "stubs"), {"lib"}),
        (("--only", "bindings"), {"csrc/lib"}),
        (("--only", "docs"), {"docs/lib"}),
    ],
)
def test_each_part_has_its_folder(generate, tmp_path, options, folders):
    assert generate(*options).exit_code == 0
    assert {name.rpartition("/")[0] for name in contents(tmp_path / "out")} == folders


def test_output_is_the_same_from_any_place_and_hash_seed(tmp_path):
    for seed, path in [(1, FASTNORM / "ops.yaml"), (2, "ops.yaml")]:
        command = (
            sys.executable,
            "-m",
            "opsmith_gen",
            "generate",
            path,
            "-o",
            tmp_path / str(seed),
        )
        run(*command, cwd=FASTNORM, env={"PYTHONHASHSEED": seed})
    assert contents(tmp_path / "1") == contents(tmp_path / "2") != {}


def test_a_changed_doc_rewrites_only_the_files_that_hold_it(tmp_path):
    ops, out = tmp_path / "ops.yaml", tmp_path / "out"
    ops.write_text((FASTNORM / "ops.yaml").read_text())
    opsmith("generate", ops, "-o", out)
    for name in contents(out):
        os.utime(out / name, (0, 0))
    edit(ops, "The array to pad.", "What to pad.")
    opsmith("generate", ops, "-o", out)

    written = {name for name in contents(out) if (out / name).stat().st_mtime}
    assert written == {name for name, text in contents(out).items() if b"What to pad" in text}
    assert {name.rpartition(".")[2] for name in written} == {"py", "pyi", "cpp", "rst"}


def test_check_tells_stale_output_and_writes_nothing(generate, ops, tmp_path):
    out = tmp_path / "out"
    assert (generate("--check").exit_code, out.exists()) == (1, False)
    generate()
    assert generate("--check").exit_code == 0
    before = contents(out)
    ops.write_text(FIRST)

    result = generate("--check")
    assert (result.exit_code, contents(out)) == (1, before)
    assert f"stale: {out / 'lib' / 'sub.pyi'}" in result.stdout


def test_a_damaged_file_is_stale_and_is_mended(generate, tmp_path):
    generate()
    before = contents(tmp_path / "out")
    (tmp_path / "out/lib/_ops.pyi").write_text("")
    assert generate("--check").exit_code == 1
    generate()
    assert contents(tmp_path / "out") == before


def test_a_removed_operator_goes_and_other_files_stay(generate, ops, tmp_path):
    out = tmp_path / "out"
    generate(name="other")
    generate()
    (out / "lib/mine.py").write_bytes((out / "lib/sub.py").read_bytes())
    (out / "lib/__init__.py").write_text("mine = 1\n")
    (out / "docs/lib/notes.rst").write_text("Mine.\n")
    kept = {
        n: t
        for n, t in contents(out).items()
        if "other" in n or n.endswith(("mine.py", "notes.rst", "__init__.py"))
    }
    assert b"gone" in (out / "lib/sub.pyi").read_bytes()
    ops.write_text(FIRST)
    generate()

    after = contents(out)
    assert {name: after[name] for name in kept} == kept
    assert [name for name, text in after.items() if name not in kept and b"gone" in text] == []
    assert generate("--check").exit_code == 0


def test_a_users_file_in_the_way_is_an_error_and_nothing_is_written(generate, tmp_path):
    mine = tmp_path / "out/lib/sub.py"
    mine.parent.mkdir(parents=True)
    mine.write_text("mine = 1\n")

    result = generate()
    assert (result.exit_code, contents(tmp_path / "out")) == (1, {"lib/sub.py": b"mine = 1\n"})
    assert "Opsmith did not write it" in result.stderr


def test_an_edited_manifest_cannot_reach_outside_its_folder(generate, ops, tmp_path):
    generate()
    manifest = tmp_path / "out/lib/.opsmith-files"
    edit(manifest, "sub.pyi\n", f"sub.pyi\n../../ops.yaml\n{ops}\n")
    assert generate().exit_code == 0
    assert ops.read_text() == FIRST + SECOND


@pytest.mark.parametrize("name", ["../up", "class", "csrc", "json", "a b"])
def test_a_name_that_cannot_be_a_package_is_refused(generate, tmp_path, name):
    result = generate(name=name)
    assert (result.exit_code, (tmp_path / "out").exists()) == (1, False)
    assert "cannot name a library" in result.stderr


def test_missing_arguments_and_bad_paths_are_explained(ops, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert "pass `--name NAME`" in opsmith("generate", ops, "-o", "out").stderr
    assert "Not a directory" in opsmith("generate", ops, "-o", ops / "out", "--name", "x").stderr
    assert "there is no project here" in opsmith("generate").stderr
