"""Limits for a stranger's code. They keep an accident small, and are no sandbox."""

import os
import shutil
import signal
import sys
from tempfile import mkdtemp
from typing import Any

_LARGEST_FILE = 1 << 28
_AGAIN = 101


def limit(memory: int) -> None:
    """Bound what the process may allocate from now on, in bytes."""
    if sys.platform == "linux":
        import resource

        with open("/proc/self/statm", encoding="ascii") as counts:  # noqa: PTH123
            memory += int(counts.read().split()[5]) * resource.getpagesize()
        for which, most in [(resource.RLIMIT_DATA, memory), (resource.RLIMIT_FSIZE, _LARGEST_FILE)]:
            hard = resource.getrlimit(which)[1]
            resource.setrlimit(which, (most if hard < 0 else min(most, hard), hard))


def branch(root: str) -> dict[str, Any]:
    """Go on in a copy of this process, in an empty folder. When that ends, go on in another.

    Each copy returns what became of the last, as the answer to the request that it left open.
    """
    reply: dict[str, Any] = {}
    while True:
        folder = mkdtemp(dir=root)
        os.chdir(folder)
        if sys.platform == "win32" or not (child := os.fork()):
            return reply
        status = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
        shutil.rmtree(folder, ignore_errors=True)
        reply = {} if status == _AGAIN else {"ended": status, "hung": status == -signal.SIGALRM}


def again() -> dict[str, Any]:
    os._exit(_AGAIN)


def set_alarm(seconds: float) -> None:
    """The signal ends the process, also while native code holds the GIL. 0 cancels it."""
    if sys.platform != "win32":
        signal.setitimer(signal.ITIMER_REAL, seconds)
