"""Only a GPU that is used gets a context, which costs it memory."""

import os
import threading
from importlib import import_module

import pytest

import opsmith
from emulated import call, contexts, status
from opsmith import cuda


def on_a_thread(function):
    thread = threading.Thread(target=function)
    thread.start()
    thread.join()
    # Its thread-local objects are destroyed only after `join` has returned.
    while os.access(f"/proc/self/task/{thread.native_id}", os.F_OK):
        os.sched_yield()


def operators():
    assert (opsmith.ones(2, device="cuda:1") + 1).tolist() == [2, 2]


def managers():
    with cuda.device(1), cuda.stream(cuda.Stream()):
        assert opsmith.ones(1, device="cuda").device.index == 1
    cuda.synchronize(1)


def events():
    held = [cuda.Event()]
    held[0].record(cuda.current_stream(1))
    for use in (held[0].query, held[0].synchronize):
        on_a_thread(use)
    del use
    on_a_thread(held.clear)


def products():
    t = opsmith.ones(2, 2, device="cuda:1")
    on_a_thread(lambda: t @ t)


def library():
    assert import_module("ongpu").reverse(opsmith.arange(2, device="cuda:1")).tolist() == [1, 0]


def gradients():
    x = opsmith.ones(2, device="cuda:1", requires_grad=True)
    (x * 3).sum().backward()
    assert x.grad.tolist() == [3, 3]


@pytest.mark.parametrize(
    "use", ["operators", "managers", "events", "products", "library", "gradients"]
)
def test_gpu_0_is_untouched_while_only_gpu_1_is_used(use):
    globals()[use]()
    assert (contexts(), cuda.current_device()) == ([1], 0)
    t = opsmith.ones(2, device="cuda")
    assert (t.device.index, t.tolist(), contexts()) == (0, [1, 1], [0, 1])


def test_gpu_1_works_while_another_process_holds_gpu_0():
    status("mockTakeDevice", 0)
    t, seen = opsmith.arange(2, device="cuda:1"), []

    def use_a_library():
        import_module("ongpu").note_place(t)
        seen.append(status("cudaPeekAtLastError"))

    on_a_thread(use_a_library)
    assert (seen, t.tolist()) == ([0], [1, 0])
    managers()
    with pytest.raises(RuntimeError, match="busy or unavailable"):
        opsmith.ones(1, device="cuda:0")
    operators()


def test_the_device_that_another_package_sets_is_current():
    operators()
    call("cudaSetDevice", 1)
    assert (cuda.current_device(), opsmith.ones(1, device="cuda").device.index) == (1, 1)


def in_a_child(function):
    """The exit status of a child of fork that runs it."""
    if child := os.fork():
        return os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
    try:
        function()
        os._exit(0)
    finally:
        os._exit(1)


@pytest.mark.parametrize("before", ["is_available", "device_count", "current_device", "another"])
def test_a_child_of_fork_is_told_to_use_spawn(before):
    call("cudaSetDevice", 0) if before == "another" else getattr(cuda, before)()

    def use():
        for attempt in (opsmith.ones(1).cuda, cuda.Stream, cuda.synchronize):
            with pytest.raises(RuntimeError, match=r"after a fork.*'spawn'"):
                attempt()
        # Otherwise the child would fall back to the CPU in silence.
        assert before == "another" or cuda.device_count() == 2

    assert in_a_child(use) == 0


def test_a_child_of_fork_is_told_so_by_streams_and_events_too():
    stream, event = cuda.Stream(), cuda.Event()
    event.record(stream)

    def use():
        for attempt in (
            stream.query,
            stream.synchronize,
            event.query,
            lambda: event.record(stream),
            lambda: stream.wait_event(event),
        ):
            with pytest.raises(RuntimeError, match=r"after a fork.*'spawn'"):
                attempt()

    assert in_a_child(use) == 0


def test_a_child_of_fork_can_use_cuda_if_its_parent_has_not():
    cuda.empty_cache()
    assert in_a_child(operators) == 0
