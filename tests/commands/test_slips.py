"""A newcomer's slips, and what the commands say about each."""

import sys

import pytest

from support import edit, opsmith, run


@pytest.fixture
def project(tmp_path):
    assert opsmith("init", tmp_path / "mylib").exit_code == 0
    return tmp_path / "mylib"


def failed_build(project, old, new):
    edit(project / "ops.yaml", old, new)
    # This spares a build that gets past the generator from compiling.
    with (project / "CMakeLists.txt").open("a") as lists:
        lists.write('message(FATAL_ERROR "Far enough.")\n')
    done = run(sys.executable, "-m", "opsmith_gen", "build", cwd=project, check=False)
    assert done.returncode == 1
    return done.stderr


@pytest.mark.slow
def test_an_error_in_a_declaration_is_not_buried_under_cmakes(project):
    message = failed_build(project, "float slope", "flot slope")
    assert "did you mean `float`" in message
    assert "the bindings could not be generated" in message
    assert "CMake" not in message


@pytest.mark.slow
def test_a_library_renamed_in_one_place_is_warned_of(project):
    message = failed_build(project, "library: mylib", "library: other")
    assert "ops.yaml:2:10: warning: CMakeLists.txt builds this as `mylib`" in message


@pytest.mark.parametrize("command", ["build", "generate"])
def test_a_project_named_as_a_file_is_called_a_folder(project, command):
    done = opsmith(command, project)
    assert (done.exit_code, f"{project} is a folder" in done.stderr) == (1, True)


def test_importing_what_was_only_generated_says_to_build(project):
    assert opsmith("generate", project / "ops.yaml", "-o", project / "out").exit_code == 0
    done = run(sys.executable, "-c", "import mylib", cwd=project / "out", check=False)
    assert done.stderr.endswith("mylib has not been compiled for this Python; build it again\n")


@pytest.mark.parametrize(
    ("lines", "hint"),
    [
        (["derivatives: {x: f(grad, x)}"], "holds a comma in quotes"),
        (["result: {shape: broadcast(x, x)}"], "holds a comma in quotes"),
        (["doc:", "  Do it.", "", "  Args:", "    x: Any."], "with `doc: |`"),
    ],
)
def test_yaml_that_splits_a_value_is_explained(tmp_path, lines, hint):
    entry = "".join(f"    {line}\n" for line in lines)
    (tmp_path / "ops.yaml").write_text(f"ops:\n  - func: f(Tensor x) -> Tensor\n{entry}")
    assert hint in opsmith("check", tmp_path / "ops.yaml").stderr


@pytest.mark.parametrize("default", ["nan", "-nan", "-NaN"])
def test_nan_is_no_default(tmp_path, default):
    (tmp_path / "ops.yaml").write_text(f"- func: f(float x={default}) -> int\n")
    assert "skipped: f: " in opsmith("check", tmp_path / "ops.yaml").stderr
