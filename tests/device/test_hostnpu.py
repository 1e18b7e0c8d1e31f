"""Runs the example back end. A process can load only one, so its cases run in their own."""

import os
import shutil
import sys
from pathlib import Path

import pytest

from support import ROOT, RUNTIME_FILES, cmake_build, edit, mypy_errors, opsmith, run, run_tests

EXAMPLE = ROOT / "examples" / "hostnpu"


@pytest.fixture(scope="module")
def env(tmp_path_factory):
    folder = tmp_path_factory.mktemp("site")
    shutil.copytree(EXAMPLE / "src" / "hostnpu", folder / "hostnpu")
    shutil.copy(cmake_build(EXAMPLE, "hostnpu") / "libhostnpu.so", folder / "hostnpu")
    return {"PYTHONPATH": folder}


def test_streams_guards_copies_and_dispatch(env):
    outcomes = run_tests(Path(__file__).with_name("npu_cases.py"), env=env)
    assert set(outcomes.values()) == {"PASSED"}


@pytest.mark.long
def test_it_passes_the_dense_suites_cases_for_what_it_implements(env):
    files = [
        ROOT / "tests/runtime" / f"test_{name}.py"
        for name in ("elementwise", "reductions", "shapes", "layouts", "pickle")
    ]
    outcomes = run_tests("-m", "hypothesis", *files, env=env | {"OPSMITH_TEST_DEVICE": "npu:1"})
    passed = {
        name.partition("[")[2].rstrip("]")
        for name, outcome in outcomes.items()
        if outcome == "PASSED"
    }
    assert {
        "add",
        "sub",
        "mul",
        "div",
        "eq",
        "lt",
        "neg",
        "exp",
        "sum-dtypes0",
        "flip",
    } <= passed
    assert outcomes["test_joining_agrees_with_torch"] == "PASSED"
    assert outcomes["test_unary_operators_agree_with_torch[sin]"] == "SKIPPED"


@pytest.mark.parametrize(("only_cpu", "started"), [(False, "1"), (True, "0")])
def test_data_moves_before_it_is_lifted_unless_the_flag_is_set(env, only_cpu, started):
    program = f"""if True:
        import ctypes, hostnpu, opsmith
        library = ctypes.CDLL(hostnpu.LIBRARY)
        with opsmith.fake_mode():
            opsmith.set_only_lift_cpu_tensors({only_cpu})
            u = opsmith.ones(2, device="npu:1").exp().npu(0)
            assert library.hostnpu_started_devices() == 0
            t = opsmith.tensor([1, 2], device="npu:1")
        assert (t.is_fake, str(t.device), u.is_fake) == (True, "npu:1", True)
        # A device starts only if the data was really copied to it.
        print(library.hostnpu_started_devices())
    """
    assert run(sys.executable, "-c", program, env=env).stdout.strip() == started


def test_a_child_of_fork_is_refused_and_does_not_hang(env):
    program = """if True:
        import os, hostnpu, opsmith
        t = opsmith.ones(2, device="npu")
        if os.fork() == 0:
            try:
                t.tolist()
            except RuntimeError as error:
                del t
                print(error, flush=True)
            os._exit(0)
        os.wait()
    """
    assert "after a fork" in run(sys.executable, "-c", program, env=env).stdout


def test_the_vendors_declarations_give_the_stubs(tmp_path):
    files = [*RUNTIME_FILES, EXAMPLE / "methods.yaml"]
    assert opsmith("generate", *files, "-o", tmp_path).exit_code == 0
    (tmp_path / "use.py").write_text(
        "from typing import assert_type\nimport opsmith\n"
        "assert_type(opsmith.ones(1).npu(0).is_npu, bool)\n"
    )
    assert mypy_errors([tmp_path / "use.py"], search=tmp_path) == []


def test_a_back_end_with_only_the_first_table_loads_and_works(tmp_path):
    """What follows that table in memory must not be taken for functions."""
    table = shutil.copytree(EXAMPLE / "backend", tmp_path / "backend") / "table.cpp"
    edit(table, "sizeof(OpsmithBackend)", "8 + 21 * sizeof(void*)")
    traps = ".restore_device = [](std::int32_t) { std::abort(); },"
    edit(table, "run(*call); }); },", f"run(*call); }}); }}, {traps}")
    library = tmp_path / "libfirst.so"
    flags = ["-std=c++20", "-shared", "-fPIC", "-pthread", f"-I{ROOT / 'csrc/include'}"]
    run(os.environ.get("CXX", "c++"), *flags, *table.parent.glob("*.cpp"), "-o", library)
    program = f"""if True:
        import opsmith
        opsmith.backends.load({str(library)!r})
        with opsmith.backends.device("privateuseone:1"):
            t = opsmith.ones(2, device="privateuseone") + 1
        print(t.tolist(), opsmith.backends.current_device("privateuseone").index)
    """
    assert run(sys.executable, "-c", program).stdout == "[2.0, 2.0] 0\n"
