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


def test_the_pool_and_copy_on_write_hold_without_python():
    assert run(cmake_build(ROOT / "tests/core", "races") / "races").stdout == "passed\n"
