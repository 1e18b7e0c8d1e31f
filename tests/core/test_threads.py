import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import opsmith
from support import LIBRARIES, run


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
        total = lambda: sum((opsmith.ones(200_000) * 2).tolist())
        assert total() == 400_000
        if (child := os.fork()) == 0:
            os._exit(total() != 400_000)
        print(os.waitpid(child, 0)[1], len(os.listdir("/proc/self/task")))
    """
    done = run(sys.executable, "-c", program, env={"OPSMITH_NUM_THREADS": threads})
    assert done.stdout.split() == ["0", str(threads)]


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
