"""Runs mypy and pyright on a folder, and reads what they say."""

import json
import os
import re
import shutil
import subprocess
import sys
from collections.abc import Callable, Iterator, Sequence
from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple

from ..diagnostics import Problem
from ..emit.render import render

_MYPY_REVEAL = re.compile(r'Revealed type is "(.*)"', re.DOTALL)
_PYRIGHT_REVEAL = re.compile(r'Type of "\w+" is "(.*)"', re.DOTALL)


class Remark(NamedTuple):
    """An error's message, or else a revealed type."""

    file: str
    line: int
    is_error: bool
    text: str


class Checker(NamedTuple):
    """`command` ends with the options; `read` turns its output into remarks."""

    name: str
    command: list[str]
    read: Callable[[str], Iterator[Remark]]


def installed() -> list[Checker]:
    options = ["--config-file=mypy.ini", "--output=json"]
    found = [Checker("mypy", [sys.executable, "-P", "-m", "mypy", *options], _read_mypy)]
    options = ["--outputjson", "--pythonpath", sys.executable, "--project", "pyrightconfig.json"]
    for name in ("pyright", "basedpyright"):
        if find_spec(name):
            command = [sys.executable, "-P", "-m", name]
        elif program := shutil.which(name):
            command = [program]
        else:
            continue
        return [*found, Checker(name, [*command, *options], _read_pyright)]
    return found


def check(checkers: Sequence[Checker], folder: Path, files: list[str]) -> dict[str, list[Remark]]:
    """Run the checkers side by side, with their default settings and not the user's."""
    config = render("verify/mypy.ini.j2", nowhere=os.devnull)
    (folder / "mypy.ini").write_text(config, encoding="utf-8")
    settings = {"typeCheckingMode": "standard", "include": files}
    (folder / "pyrightconfig.json").write_text(json.dumps(settings), encoding="utf-8")
    environment = {k: v for k, v in os.environ.items() if not k.startswith("MYPY")}
    # The checkers run in another folder, where a relative path means something else.
    paths = filter(None, environment.get("PYTHONPATH", "").split(os.pathsep))
    environment["PYTHONPATH"] = os.pathsep.join(str(Path(path).absolute()) for path in paths)
    processes = []
    try:
        for checker in checkers:
            stem = folder / checker.name
            with (
                stem.with_suffix(".out").open("wb") as out,
                stem.with_suffix(".err").open("wb") as err,
            ):
                command = [*checker.command, *files]
                processes.append(
                    subprocess.Popen(command, cwd=folder, env=environment, stdout=out, stderr=err)
                )
        pairs = zip(checkers, processes, strict=True)
        return {checker.name: _remarks(checker, p.wait(), folder) for checker, p in pairs}
    finally:
        for process in processes:
            process.kill()
            process.wait()


def _remarks(checker: Checker, status: int, folder: Path) -> list[Remark]:
    out, err = (
        (folder / f"{checker.name}.{stream}").read_text(encoding="utf-8", errors="replace")
        for stream in ("out", "err")
    )
    try:
        remarks = list(checker.read(out))
    except (ValueError, KeyError):
        remarks = []
    if status in (0, 1) and remarks:
        return remarks
    errors = [f"{r.file}:{r.line}: {r.text}" for r in remarks if r.is_error]
    words = errors[0] if errors else (err.strip() or out.strip()).rpartition("\n")[2]
    hint = f"see that `{checker.name}` runs here, and can read the library's package"
    raise Problem(f"{checker.name} failed with status {status}: {words}", hint)


def _read_mypy(output: str) -> Iterator[Remark]:
    for line in output.splitlines():
        if line.startswith("{"):
            item = json.loads(line)
            revealed = _MYPY_REVEAL.match(item["message"])
            if revealed or item["severity"] == "error":
                text = revealed[1] if revealed else item["message"]
                yield Remark(Path(item["file"]).name, item["line"], not revealed, text)


def _read_pyright(output: str) -> Iterator[Remark]:
    # The `pyright` package may print a notice before the report.
    report, _ = json.JSONDecoder().raw_decode(output, output.index("{"))
    for item in report["generalDiagnostics"]:
        revealed = _PYRIGHT_REVEAL.match(item["message"])
        if revealed or item["severity"] == "error":
            text = revealed[1] if revealed else item["message"].partition("\n")[0]
            line = item["range"]["start"]["line"] + 1
            yield Remark(Path(item["file"]).name, line, not revealed, text)
