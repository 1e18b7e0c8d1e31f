"""Starts the worker, talks to it, and starts another when it dies or hangs."""

import json
import os
import signal
import subprocess
import sys
from contextlib import suppress
from pathlib import Path
from queue import Empty, SimpleQueue
from tempfile import mkdtemp
from threading import Thread
from typing import IO, Any, Literal, NamedTuple

from ..diagnostics import Problem
from .calls import Statement
from .checkers import absolute_environment
from .findings import Options

_SCRIPT_START = 30.0
# Imports have their own limit, so that a short one for calls does not depend on the disk.
_IMPORT_SECONDS = 300.0
_LAST_WORDS = 300
# In place of an exception's name, if it came from making the arguments.
UNMADE = "no call"


def _importing(module: str, name: str) -> str:
    """The start of a program. The generator may be importable only by a relative path."""
    folder = ascii(str(Path(__file__).resolve().parents[2]))
    lines = [f"sys.path.append({folder})", f"from opsmith_gen.worker.{module} import {name}"]
    return "\n".join(["import sys", *lines, "sys.path.pop()", ""])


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
    """Its files are in `scratch`. With `memory`, a limit in bytes, it runs a stranger's code."""

    def __init__(
        self, name: str, options: Options, prelude: str, scratch: Path, memory: int = 0
    ) -> None:
        self._name = name
        self._folder = options.folder
        self._timeout = options.timeout
        self._prelude = prelude
        self._scratch = scratch
        self._memory = memory
        self._log = scratch / "worker.log"
        self._process: subprocess.Popen[bytes] | None = None
        self._replies: SimpleQueue[bytes] = SimpleQueue()
        self._log_start = self._number = 0
        self._preparation: tuple[str, dict[str, Any]] | None = None

    def start(self) -> Path:
        """Import the library in a new process, and give its file."""
        self.stop()
        with self._log.open("wb") as log:
            self._process = subprocess.Popen(
                [sys.executable, "-P", "-B", "-c", _importing("main", "main") + "main()"],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=log,
                env=self._environment(),
                cwd=mkdtemp(dir=self._scratch) if self._memory else None,
                start_new_session=True,
            )
        self._replies = SimpleQueue()
        Thread(target=_listen, args=(self._process.stdout, self._replies), daemon=True).start()
        folder = str(self._folder.resolve()) if self._folder else None
        arguments = {"folder": folder, "prelude": self._prelude, "memory": self._memory}
        try:
            reply = self._exchange("load", _IMPORT_SECONDS, name=self._name, **arguments)
        except WorkerLostError as lost:
            reply = {"trouble": lost.detail}
        if "trouble" in reply:
            hint = "run `opsmith build`; if it wrote to a folder of your choice, pass `--path OUT`"
            hint = "install it, or name its folder with `--path`" if self._memory else hint
            raise Problem(f"cannot import `{self._name}`: {reply['trouble']}", hint)
        file = Path(reply["file"])
        if (
            self._folder
            and self._folder.resolve() not in file.parent.resolve().joinpath("_").parents
        ):
            hint = f"`--path` names the folder that holds the package `{self._name}`"
            raise Problem(f"`{self._name}` comes from {file.parent}, not from {self._folder}", hint)
        if self._preparation:
            self.prepare(self._preparation[0], **self._preparation[1])
        return file

    def prepare(self, action: str, **arguments: Any) -> dict[str, Any]:
        """Ask something whose effects every later call needs. `renew` returns to this state."""
        self._preparation = action, arguments
        try:
            reply = self._exchange(action, _IMPORT_SECONDS, **arguments)
        except WorkerLostError as lost:
            raise Problem(
                f"cannot read `{self._name}`: {lost.detail}", "try to import it"
            ) from None
        self._exchange("branch", _IMPORT_SECONDS, root=str(self._scratch))
        return reply

    def renew(self) -> None:
        """Undo all that the calls have done to the process and its folder."""
        if sys.platform == "win32":
            self.stop()
        elif self._process:
            # A call may have spoilt the heap, so that the copy dies of this. It is replaced anyway.
            with suppress(WorkerLostError):
                self._exchange("again", _IMPORT_SECONDS)

    def kills_a_script(self, statement: Statement) -> bool:
        """Whether a program of that call alone dies. Its heap is not laid out as the worker's."""
        steps = [f"{variable.name} = {variable.recipe}" for variable in statement.variables]
        folders = [str(self._folder.resolve())] if self._folder else []
        first = _importing("isolation", "limit") + f"sys.path[:0] = {folders!a}"
        script = "\n".join(
            [first, self._prelude, f"limit({self._memory})", *steps, statement.source]
        )
        try:
            status = subprocess.run(
                [sys.executable, "-P", "-B", "-"],
                input=script.encode(),
                stdout=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,
                env=self._environment(),
                cwd=mkdtemp(dir=self._scratch),
                timeout=self._timeout + _SCRIPT_START,
            ).returncode
        except subprocess.TimeoutExpired:
            return False
        return status not in (0, 1)

    def _environment(self) -> dict[str, str]:
        # Each thread of NumPy's BLAS would take a part of the memory.
        return absolute_environment() | ({"OPENBLAS_NUM_THREADS": "1"} if self._memory else {})

    def stop(self) -> None:
        if process := self._process:
            self._process = None
            if sys.platform != "win32":
                with suppress(ProcessLookupError, PermissionError):
                    os.killpg(process.pid, signal.SIGKILL)
            process.kill()
            process.wait()
            # Closing flushes, and the reader is gone.
            with suppress(OSError):
                if process.stdin:
                    process.stdin.close()

    def run(self, statement: Statement) -> Outcome:
        source, variables, target, _ = statement
        reply = self.ask("call", source=source, variables=variables, target=target)
        if "trouble" in reply and self._memory:
            return Outcome(UNMADE, reply["trouble"])
        if "trouble" in reply:
            message = f"cannot make the arguments of `{statement.source}`: {reply['trouble']}"
            raise Problem(message, "rebuild the library, if its declarations have changed")
        if reply.get("error") == "SystemError" and not self._memory:
            raise WorkerLostError("crash", f"the binding broke CPython's rules: {reply['message']}")
        arrays = tuple((tuple(shape), dtype) for shape, dtype in reply.pop("arrays", ()))
        return Outcome(**reply, arrays=arrays)

    def ask(self, action: str, *, is_import: bool = False, **arguments: object) -> dict[str, Any]:
        """Call the function `action` of the worker. The key "trouble" says that it raised."""
        if self._process is None:
            self.start()
        return self._exchange(action, _IMPORT_SECONDS if is_import else self._timeout, **arguments)

    def _exchange(self, action: str, seconds: float, **arguments: object) -> dict[str, Any]:
        process = self._process
        assert process is not None
        assert process.stdin is not None
        self._log_start = self._log.stat().st_size
        # A copy of the worker ends itself, and the original then says so.
        alarm = seconds if self._preparation and action == "call" else 0
        self._number += 1
        with suppress(OSError):
            request = json.dumps([self._number, action, arguments, alarm])
            process.stdin.write(request.encode() + b"\n")
            process.stdin.flush()
        while True:
            number, reply = self._receive(process, seconds, alarm)
            if reply.get("hung"):
                raise WorkerLostError("hang", f"no answer within {seconds:g} s")
            if "ended" in reply:
                raise WorkerLostError("crash", self._autopsy(reply["ended"]))
            # A copy that died between two requests leaves one answer too many.
            if number == self._number or (action == "again" and not reply):
                return reply

    def _receive(
        self, process: subprocess.Popen[bytes], seconds: float, grace: float
    ) -> tuple[int, dict[str, Any]]:
        try:
            received = self._replies.get(timeout=seconds + grace)
        except Empty:
            self.stop()
            raise WorkerLostError("hang", f"no answer within {seconds:g} s") from None
        if not received.endswith(b"\n"):
            with suppress(subprocess.TimeoutExpired):
                process.wait(self._timeout)
            self.stop()
            raise WorkerLostError("crash", self._autopsy(process.returncode))
        number, reply = json.loads(received)
        return number, reply

    def _autopsy(self, status: int) -> str:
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
