"""Runs the type checkers on a folder, and reads what they say."""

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
_TY_REVEAL = re.compile(r"revealed-type: Revealed type: `(.*)`", re.DOTALL)
_PYREFLY_REVEAL = re.compile(r"revealed type: (.*)", re.DOTALL)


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


def installed(wanted: Sequence[str] = ()) -> list[Checker]:
    """Those that are wanted, or else all that are here. mypy is a dependency."""
    python = sys.executable
    pyright = ["--outputjson", "--pythonpath", python, "--project", "pyrightconfig.json"]
    ty = ["check", "--config-file=ty.toml", f"--python={sys.prefix}", "--output-format=gitlab"]
    pyrefly = ["check", "--config=pyrefly.toml", f"--python-interpreter-path={python}"]
    found = [
        _find("mypy", ["--config-file=mypy.ini", "--output=json"], _read_mypy),
        _find("pyright", pyright, _read_pyright) or _find("basedpyright", pyright, _read_pyright),
        _find("ty", ty, _read_ty),
        _find("pyrefly", [*pyrefly, "--output-format=json", "--min-severity=info"], _read_pyrefly),
    ]
    by_name = {each.name.removeprefix("based"): each for each in found if each}
    for name in (each for each in wanted if each not in by_name):
        raise Problem(f"{name} is not installed", f"run `pip install {name}`")
    return [each for name, each in by_name.items() if name in wanted or not wanted]


def _find(name: str, options: list[str], read: Callable[[str], Iterator[Remark]]) -> Checker | None:
    if find_spec(name):
        return Checker(name, [sys.executable, "-P", "-m", name, *options], read)
    return Checker(name, [program, *options], read) if (program := shutil.which(name)) else None


def absolute_environment() -> dict[str, str]:
    """For a process that runs in another folder, where a relative path means something else."""
    paths = filter(None, os.environ.get("PYTHONPATH", "").split(os.pathsep))
    return {**os.environ, "PYTHONPATH": os.pathsep.join(str(Path(p).absolute()) for p in paths)}


def check(checkers: Sequence[Checker], folder: Path, files: list[str]) -> dict[str, list[Remark]]:
    """Run the checkers side by side, with their default settings and not the user's."""
    config = render("verify/mypy.ini.j2", nowhere=os.devnull)
    (folder / "mypy.ini").write_text(config, encoding="utf-8")
    settings = {"typeCheckingMode": "standard", "include": files}
    (folder / "pyrightconfig.json").write_text(json.dumps(settings), encoding="utf-8")
    for name in ("ty.toml", "pyrefly.toml"):
        (folder / name).write_text(render(f"verify/{name}.j2"), encoding="utf-8")
    environment = {k: v for k, v in absolute_environment().items() if not k.startswith("MYPY")}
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


def _read_ty(output: str) -> Iterator[Remark]:
    for item in json.loads(output):
        revealed = _TY_REVEAL.match(item["description"])
        if revealed or item["severity"] not in ("info", "minor"):
            text = revealed[1] if revealed else item["description"].partition(": ")[2]
            place = item["location"]
            line = place["positions"]["begin"]["line"]
            yield Remark(Path(place["path"]).name, line, not revealed, text)


def _read_pyrefly(output: str) -> Iterator[Remark]:
    for item in json.loads(output)["errors"]:
        revealed = _PYREFLY_REVEAL.match(item["description"])
        if revealed or item["severity"] == "error":
            text = revealed[1] if revealed else item["concise_description"]
            yield Remark(Path(item["path"]).name, item["line"], not revealed, text)
