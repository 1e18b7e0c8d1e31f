"""Makes the first call of each function, and many more, from several threads at once."""

import sys
from concurrent.futures import ThreadPoolExecutor
from importlib import import_module
from importlib.util import find_spec
from threading import Barrier

import borrower
import fastnorm
import keeper
import numpy as np

THREADS, ROUNDS = 4, 300
KINDS = [np.asarray, *([import_module("torch").as_tensor] if find_spec("torch") else [])]
SHARED = np.arange(12.0).reshape(3, 4)
BAGS = [keeper.Bag([1.0]), keeper.Bag([2.0])]
LARGE = np.full((400, 500), 3.0)


def refused(error, function, *arguments):
    try:
        function(*arguments)
    except error:
        return True
    return False


def checks(thread, turn, kind):
    """Each thread has its own shapes, so that a cache which they shared would show."""
    shared, count = kind(SHARED), 2 + thread + turn % 3
    own = kind(np.ones(count))
    return [
        lambda: fastnorm.rms_norm(own, eps=0).tolist() == [1] * count,
        lambda: fastnorm.minmax(shared, dim=0).max.tolist() == [8, 9, 10, 11],
        lambda: fastnorm.size(own) == (count,) and fastnorm.size(own, np.int8(0)) == count,
        lambda: len(fastnorm.pad(own, thread, "edge")) == count + 2 * thread,
        lambda: borrower.tail(shared).tolist() == SHARED[1:].tolist(),
        lambda: borrower.total([own, own], bias=own).tolist() == [3] * count,
        lambda: borrower.cast(own, borrower.float32).tolist() == [1] * count,
        lambda: [len(each) for each in borrower.pieces(2, own)] == [count] * 2,
        lambda: borrower.ramp(count).tolist() == list(range(count)),
        lambda: borrower.clone(kind(np.ones(count, "fihB"[thread]))).tolist() == [1] * count,
        lambda: turn % 30 or fastnorm.rms_norm(kind(LARGE), eps=0).min() == 1,
        lambda: BAGS[thread % 2].append(0).size > 1 and next(iter(BAGS[turn % 2])) == 1 + turn % 2,
        lambda: keeper.Bag.joined(BAGS).size > 1 and keeper.Options(size=count).size == count,
        lambda: keeper.Holder(own).twin().size() == count,
        lambda: refused(TypeError, fastnorm.pad, own, "wide"),
        lambda: refused(ValueError, fastnorm.pad, own, -1),
        lambda: fastnorm.scale_(own, 2).tolist() == [2] * count,
    ]


def work(thread, barrier):
    failed = []
    for turn in range(ROUNDS):
        for kind in KINDS:
            for index, check in enumerate(checks(thread, turn, kind)):
                if turn == 0:
                    barrier.wait(60)
                failed += [] if check() else [(thread, turn, index)]
    return failed


assert not sys._is_gil_enabled()
with ThreadPoolExecutor(THREADS) as pool:
    failures = list(pool.map(work, range(THREADS), [Barrier(THREADS)] * THREADS))
assert not any(failures), failures
print("passed with", len(KINDS), "kinds")
