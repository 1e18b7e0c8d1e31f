import os
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import opsmith
from support import LIBRARIES, ROOT, cmake_build, run


def test_threads_may_run_kernels_while_another_swaps_their_arguments():
    a, b = opsmith.ones(200_000), opsmith.ones(300_000)

    def work(index):
        if index % 2:
            opsmith.utils.swap_tensors(a, b)
        return np.unique((a * 3).numpy()).tolist()

    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(work, range(200))) == [[3]] * 200


@pytest.mark.parametrize("threads", [1, 5])
def test_kernels_run_before_and_after_a_fork(threads):
    program = """if True:
        import os, opsmith
        total = lambda: (opsmith.ones(200_000) * 2).sum().item()
        assert total() == 400_000
        if (child := os.fork()) == 0:
            os._exit(total() != 400_000)
        print(os.waitpid(child, 0)[1], len(os.listdir("/proc/self/task")))
    """
    done = run(sys.executable, "-c", program, env={"OPSMITH_NUM_THREADS": threads})
    assert done.stdout.split() == ["0", str(threads)]


def test_products_run_after_a_fork_and_threads_can_be_set():
    program = """if True:
        import os, opsmith
        def threads_after_work(wanted):
            opsmith.set_num_threads(wanted)
            a = opsmith.ones(500, 500, dtype=opsmith.float64)
            assert (a @ a + 1).mean() == 501
            return len(os.listdir("/proc/self/task"))
        threads_after_work(4)
        if (child := os.fork()) == 0:
            print(threads_after_work(1), threads_after_work(3), flush=True)
            os._exit(0)
        os.waitpid(child, 0)
    """
    assert run(sys.executable, "-c", program).stdout.split() == ["1", "3"]


def test_python_may_end_while_daemon_threads_are_in_kernels(borrower):
    program = """if True:
        import threading, borrower, numpy
        def work(started):
            parts = [numpy.ones(50_000)] * 3
            while True:
                borrower.total(parts)
                started.set()
        for started in [threading.Event() for _ in range(6)]:
            threading.Thread(target=work, args=[started], daemon=True).start()
            started.wait()
        print("done")
    """
    for _ in range(5):
        assert run(sys.executable, "-X", "dev", "-c", program, cwd=LIBRARIES).stdout == "done\n"


@pytest.fixture(scope="module")
def programs():
    return cmake_build(ROOT / "tests/core", "races")


def test_the_pool_and_copy_on_write_hold_without_python(programs):
    assert run(programs / "races").stdout == "passed\n"


@pytest.mark.parametrize(
    ("ours", "openmp", "expected"),
    [("", "1", 1), ("", "7", 7), ("", "3,2", 3), ("5", "1", 5), ("0", "1", 1), ("", "9999", 1024)],
)
def test_the_environment_sets_the_number_of_threads(ours, openmp, expected):
    env = {"OPSMITH_NUM_THREADS": ours, "OMP_NUM_THREADS": openmp}
    program = "import opsmith; print(opsmith.get_num_threads())"
    assert int(run(sys.executable, "-c", program, env=env).stdout) == expected


@pytest.mark.parametrize("setting", ["", "0", "-2", "many"])
def test_a_setting_that_is_no_count_leaves_the_processors_to_decide(setting):
    env = {"OPSMITH_NUM_THREADS": setting, "OMP_NUM_THREADS": setting}
    program = f"""if True:
        import os, opsmith
        os.sched_setaffinity(0, [{min(os.sched_getaffinity(0))}])
        print(opsmith.get_num_threads())
    """
    assert run(sys.executable, "-c", program, env=env).stdout == "1\n"


def _version_1(folder, quota):
    return {f"{folder}/cpu.cfs_quota_us": f"{quota}\n", f"{folder}/cpu.cfs_period_us": "100000\n"}


@pytest.mark.parametrize(
    ("membership", "files", "expected"),
    [
        ("0::/\n", {"cpu.max": "250000 100000\n"}, 3),
        ("0::/\n", {"cpu.max": "max 100000\n"}, 0),
        ("0::/\n", {"cpu.max": "5000 100000\n"}, 1),
        ("0::/a/b\n", {"a/cpu.max": "200000 100000\n", "a/b/cpu.max": "400000 100000\n"}, 2),
        ("0::/a/b\n", {"a/cpu.max": "max 100000\n", "a/b/cpu.max": "400000 100000\n"}, 4),
        ("0::/a:b\n", {"a:b/cpu.max": "1000 1000\n", "c/cpu.max": "2 1\n"}, 1),
        ("0::/a\n", {"b/cpu.max": "100000 100000\n"}, 0),
        ("5:memory:/x\n3:cpu,cpuacct:/job\n", _version_1("cpu,cpuacct/job", 600000), 6),
        ("3:cpu,cpuacct:/docker/1f\n0::/\n", _version_1("cpu,cpuacct", 200000), 2),
        ("3:cpu:/\n", _version_1("cpu", -1), 0),
        ("nonsense\n", {"cpu.max": "1 0\n"}, 0),
    ],
)
def test_a_control_groups_quota_counts_as_processors(
    programs, tmp_path, membership, files, expected
):
    for name, text in (files | {"membership": membership}).items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text)
    assert int(run(programs / "quota", tmp_path / "membership", tmp_path).stdout) == expected
