"""Objects that are half made, that keep or lend memory, and that threads share."""

import gc
import os
import sys
import threading
import time
import weakref
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import numpy as np
import pytest
import torch

from support import LIBRARIES, resident_bytes, run


class Annotated(np.ndarray):
    """An array that has attributes, and so can be in a cycle."""


def signals():
    """An array with which `churn` and `watch` release the GIL."""
    return np.zeros(2**15, np.int64)


@contextmanager
def in_use(method):
    """Another thread is within the method's kernel."""
    x = signals()
    x[1] = 2
    thread = threading.Thread(target=method, args=(x,))
    thread.start()
    while not x[0]:
        time.sleep(0.001)
    try:
        yield
    finally:
        x[1] = 0
        thread.join()


def test_an_object_without_init_is_refused_until_it_has_had_one(keeper):
    bag = keeper.Bag.__new__(keeper.Bag)
    with pytest.raises(ValueError, match="out of range"):
        bag.__init__(-1)
    for use in (len, lambda b: b.size, lambda b: b.append(1), lambda b: b.joined([b]), list):
        with pytest.raises(ValueError, match="has not been initialised"):
            use(bag)
    bag.__init__(2)
    assert len(bag) == 2


def test_a_second_init_changes_nothing(keeper):
    bag = keeper.Bag(2)
    before = keeper.Bag.alive()
    for again in (lambda: bag.__init__(3), lambda: bag.__setstate__(keeper.Bag().__getstate__())):
        with pytest.raises(ValueError, match="initialised already"):
            again()
    assert len(bag) == 2
    assert keeper.Bag.alive() <= before


def test_one_object_cannot_be_both_written_and_read(keeper):
    bag = keeper.Bag(2)
    for source in (bag, bag.again()):
        with pytest.raises(ValueError, match=r"'self' is written to, but .* given as 'source'"):
            bag.extend(source)
    assert len(keeper.Bag.joined([bag, bag])) == 4


@pytest.mark.skipif("LD_PRELOAD" in os.environ, reason="a sanitizer keeps memory")
def test_a_million_objects_leak_nothing(keeper):
    x = np.ones(2)

    def make(count):
        for _ in range(count):
            keeper.Holder(x).twin(), keeper.Bag(3).split().rest.numbers

    make(1000)
    gc.collect()
    counts = lambda: (keeper.Bag.alive(), *map(sys.getrefcount, (x, keeper.Bag, keeper.Holder)))  # noqa: E731
    before, memory = counts(), resident_bytes()
    make(200_000)
    assert counts() == before
    assert resident_bytes() - memory < 2**20


def test_a_view_keeps_its_object_and_holds_off_writes(keeper):
    gc.collect()
    bag = keeper.Bag([1, 2])
    view, before = bag.numbers[1:], keeper.Bag.alive()
    assert not view.flags.writeable
    assert np.shares_memory(view, bag.numbers)
    for writer in (bag, bag.again()):
        with pytest.raises(BufferError, match="while an array views its memory"):
            writer.append(3)
    del bag, writer
    assert (view.tolist(), keeper.Bag.alive()) == ([2], before)
    del view
    assert keeper.Bag.alive() == before - 1


def test_an_object_can_be_written_to_once_its_views_are_gone(keeper):
    bag = keeper.Bag(1)
    assert bag.numbers.tolist() == [1]
    assert bag.append(2).numbers.tolist() == [1, 2]
    with pytest.raises(RuntimeError, match="no result is marked as a view"):
        bag.unmarked()


def test_an_object_keeps_an_array_until_it_lets_go(keeper):
    x = np.ones(3)
    holder, reference = keeper.Holder(x), weakref.ref(x)
    x[0] = 5
    del x
    twin = holder.twin()
    holder.array = np.zeros(1)
    assert (holder.size(), twin.size()) == (0, 7)
    twin.array = np.zeros(1)
    holder.array = np.zeros(1)
    assert reference() is None


@pytest.mark.parametrize("make", [np.ones, lambda size: torch.ones(size, dtype=torch.float64)])
def test_a_kept_array_whose_memory_was_taken_back_is_refused(keeper, make):
    x = make(3)
    holder = keeper.Holder(x)
    twin = holder.twin()
    x.resize(10**6, refcheck=False) if isinstance(x, np.ndarray) else x.resize_(10**6)
    for each in (holder, twin):
        with pytest.raises(ValueError, match=r"has kept an array, but .* resized or moved"):
            each.size()


def test_cycles_are_collected(keeper):
    x, bag = np.ones(2).view(Annotated), type("Caching", (keeper.Bag,), {})(2)
    x.holder, bag.cached, bag.itself = keeper.Holder(x), bag.numbers, bag
    gc.collect()
    assert x.holder.size() == 2
    references, before = [weakref.ref(each) for each in (x, bag)], keeper.Bag.alive()
    del x, bag
    gc.collect()
    assert ([each() for each in references], keeper.Bag.alive()) == ([None] * 2, before - 1)


def test_an_array_that_another_object_keeps_too_is_no_garbage(keeper):
    x = np.ones(2).view(Annotated)
    x.holder = keeper.Holder(x)
    twin, reference = x.holder.twin(), weakref.ref(x)
    del x
    gc.collect()
    assert reference().holder.size() == twin.size() == 2


def test_many_may_read_but_a_writer_waits_and_then_goes_first(keeper):
    bag = keeper.Bag(2)
    with ThreadPoolExecutor(2) as pool, in_use(bag.watch):
        assert len(bag) == 2
        write = pool.submit(bag.again().append, 1)
        # A read ends at once until the writer is waiting.
        while (read := pool.submit(len, bag)) and not time.sleep(0.02) and read.done():
            assert read.result() == 2
        assert not write.done()
    assert (write.result().size, len(bag)) == (3, 3)


def test_threads_that_take_two_objects_in_opposite_orders_all_finish(keeper):
    a, b = keeper.Bag(3), keeper.Bag(4)

    def work(first, second):
        x = signals()
        for _ in range(300):
            first.churn(x, second)
            assert len(second) in (3, 4)

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(work, [a, b, a, b], [b, a, b, a]))


def test_a_call_within_a_call_fails_and_does_not_wait(keeper):
    bag, errors = keeper.Bag(2), []

    class Meddling(torch.Tensor):
        @property
        def requires_grad(self):
            assert len(bag) == 2
            with pytest.raises(
                RuntimeError, match="in use by a call that has not returned"
            ) as raised:
                bag.append(1)
            errors.append(raised.value)
            return False

    assert bag.scaled(torch.ones(1).as_subclass(Meddling)).tolist() == [2]
    assert errors


# Python warns of a fork beside threads, and so does JAX if an earlier test has started it.
@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning", "ignore:os.fork:RuntimeWarning")
def test_a_child_of_fork_can_use_all_but_what_was_being_written(keeper):
    written, read = keeper.Bag(2), keeper.Bag(2)
    with in_use(written.churn), in_use(read.watch):
        if (child := os.fork()) == 0:
            status = 1
            try:
                with pytest.raises(RuntimeError, match="when this process was forked"):
                    len(written)
                status = len(read.append(1)) - 3
            finally:
                os._exit(status)
        assert os.waitpid(child, 0)[1] == 0
    assert len(written) == 2


@pytest.mark.usefixtures("keeper")
def test_objects_outlive_their_threads_and_modules_at_exit():
    program = """if True:
        import threading, numpy as np, keeper
        class Last:
            def __del__(self, keeper=keeper, print=print):
                print(keeper.echo().size, self.holder.size())
                try:
                    len(self.busy)
                except RuntimeError:
                    print("refused")
        last, x = Last(), np.zeros(2**15, np.int64)
        last.busy, last.holder, x[1] = keeper.Bag(1), keeper.Holder(keeper.Bag(2).numbers), 2
        threading.Thread(target=last.busy.churn, args=(x,), daemon=True).start()
        while not x[0]:
            pass
        threading.Thread(target=len, args=(last.busy,), daemon=True).start()
    """
    assert run(sys.executable, "-c", program, cwd=LIBRARIES).stdout == "16 2.0\nrefused\n"
