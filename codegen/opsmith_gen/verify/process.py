"""Starts the worker, talks to it, and starts another when it dies or hangs."""

import json
import signal
import subprocess
import sys
from contextlib import suppress
from pathlib import Path
from queue import Empty, SimpleQueue
from threading import Thread
from typing import IO, Any, Literal, NamedTuple

from ..diagnostics import Problem
from ..names import package_folder
from .calls import Statement

_SCRIPT = Path(__file__).with_name("worker.py")
# Imports have their own limit, so that a short one for calls does not depend on the disk.
_IMPORT_SECONDS = 300.0
_LAST_WORDS = 300


class Outcome(NamedTuple):
    """How a call ended. `error` names the class of its exception, and is empty after a success.

    Attributes:
        type: The result as a reader wants to see it, with classes in place of values.
        witness: An expression whose static type is the result's type at run time.
        arrays: The shape and the dtype of each array in the result.
    """

    error: str = ""
    message: str = ""
    type: str = ""
    witness: str = ""
    arrays: tuple[tuple[tuple[int, ...], str], ...] = ()


class WorkerLostError(Exception):
    """The worker did not answer."""

    def __init__(self, fault: Literal["crash", "hang"], detail: str) -> None:
        super().__init__(detail)
        self.fault = fault
        self.detail = detail


class Worker:
    """`log` is a file that takes whatever the library prints."""

    def __init__(
        self, name: str, folder: Path | None, prelude: str, timeout: float, log: Path
    ) -> None:
        self._name = name
        self._folder = folder
        self._prelude = prelude
        self._timeout = timeout
        self._log = log
        self._process: subprocess.Popen[bytes] | None = None
        self._replies: SimpleQueue[bytes] = SimpleQueue()
        self._log_start = 0

    def start(self) -> Path:
        """Import the library in a new process, and give the folder of its package."""
        self.stop()
        with self._log.open("wb") as log:
            self._process = subprocess.Popen(
                [sys.executable, "-P", "-B", str(_SCRIPT)],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=log,
            )
        self._replies = SimpleQueue()
        Thread(target=_listen, args=(self._process.stdout, self._replies), daemon=True).start()
        folder = str(self._folder.resolve()) if self._folder else None
        try:
            reply = self._exchange(
                "load", _IMPORT_SECONDS, name=self._name, folder=folder, prelude=self._prelude
            )
        except WorkerLostError as lost:
            reply = {"trouble": lost.detail}
        if "trouble" in reply:
            hint = "run `opsmith build`; if it wrote to a folder of your choice, pass `--path OUT`"
            raise Problem(f"cannot import `{self._name}`: {reply['trouble']}", hint)
        package = Path(reply["file"]).parent.resolve()
        if self._folder and package != (self._folder / package_folder(self._name)).resolve():
            hint = f"`--path` names the folder that holds the package `{self._name}`"
            raise Problem(f"`{self._name}` comes from {package}, not from {self._folder}", hint)
        return package

    def stop(self) -> None:
        if process := self._process:
            self._process = None
            process.kill()
            process.wait()
            # Closing flushes, and the reader is gone.
            with suppress(OSError):
                if process.stdin:
                    process.stdin.close()

    def run(self, statement: Statement) -> Outcome:
        source, variables, target, _ = statement
        reply = self.ask("call", source=source, variables=variables, target=target)
        if "trouble" in reply:
            message = f"cannot make the arguments of `{statement.source}`: {reply['trouble']}"
            raise Problem(message, "rebuild the library, if its declarations have changed")
        if reply.get("error") == "SystemError":
            raise WorkerLostError("crash", f"the binding broke CPython's rules: {reply['message']}")
        arrays = tuple((tuple(shape), dtype) for shape, dtype in reply.pop("arrays", ()))
        return Outcome(**reply, arrays=arrays)

    def ask(self, action: str, *, is_import: bool = False, **arguments: object) -> dict[str, Any]:
        """Call the function `action` of worker.py. The key "trouble" says that it raised."""
        if self._process is None:
            self.start()
        return self._exchange(action, _IMPORT_SECONDS if is_import else self._timeout, **arguments)

    def _exchange(self, action: str, seconds: float, **arguments: object) -> dict[str, Any]:
        process = self._process
        assert process is not None
        assert process.stdin is not None
        self._log_start = self._log.stat().st_size
        with suppress(OSError):
            process.stdin.write(json.dumps([action, arguments]).encode() + b"\n")
            process.stdin.flush()
        try:
            received = self._replies.get(timeout=seconds)
        except Empty:
            self.stop()
            raise WorkerLostError("hang", f"no answer within {seconds:g} s") from None
        if not received.endswith(b"\n"):
            raise WorkerLostError("crash", self._autopsy(process))
        reply: dict[str, Any] = json.loads(received)
        return reply

    def _autopsy(self, process: subprocess.Popen[bytes]) -> str:
        with suppress(subprocess.TimeoutExpired):
            process.wait(self._timeout)
        self.stop()
        status = process.returncode
        cause = f"the process exited with status {status}"
        if status < 0:
            cause = f"the process died of signal {-status} ({signal.strsignal(-status)})"
        with self._log.open("rb") as log:
            log.seek(max(self._log_start, self._log.stat().st_size - _LAST_WORDS))
            words = log.read().decode(errors="replace").strip().rpartition("\n")[2]
        return f"{cause}, after printing: {words}" if words else cause


def _listen(pipe: IO[bytes], replies: SimpleQueue[bytes]) -> None:
    """Pass on each line, and an empty one at the end. Only a thread can wait on Windows' pipes."""
    with pipe:
        for line in pipe:
            replies.put(line)
    replies.put(b"")
