"""Drives CMake and Ninja, and shows their progress."""

import os
import re
import subprocess
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import cmake
import ninja
import pybind11
from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn, TimeElapsedColumn

from . import display
from .diagnostics import Problem
from .emit.render import render
from .output import Folder, locked
from .project import Project
from .sources import BUILD_SETTINGS

_EXE = ".exe" if sys.platform == "win32" else ""
_CMAKE = Path(cmake.CMAKE_BIN_DIR) / f"cmake{_EXE}"
_NINJA = Path(ninja.BIN_DIR) / f"ninja{_EXE}"
_CONFIG_DIR = Path(__file__).parent / "cmake"
# What CMake's `SHELL:` takes as itself only after a backslash.
_SPECIAL = re.compile(r"""[\\\s"']""")
_STEP = re.compile(r"\[(\d+)/(\d+)\] (.*)")
_CHATTER = re.compile(r"-- |ninja: (no work|Entering)|The following files were|  [-+]/|\[0/\d+\]")
# As OpsmithConfig.cmake, the compilers and the linkers word them.
_SYMPTOM = re.compile(
    r"(?P<generator>^Opsmith could not generate the bindings)"
    r"|(?P<template>explicit instantiation of .*(no definition available|undefined function))"
    r"|(?P<link>undefined (reference|hidden symbol|symbol)|Undefined symbols|unresolved external)"
)


@dataclass(frozen=True)
class Options:
    """How to compile a library that has no CMakeLists.txt."""

    abi3: bool = False
    include_dirs: Sequence[Path] = ()
    compile_flags: Sequence[str] = ()
    link_flags: Sequence[str] = ()


def compile_generated(
    name: str,
    out: Path,
    sources: Sequence[Path],
    declarations: Sequence[Path],
    options: Options,
    terminal: Console | None = None,
) -> None:
    """Compile what was generated in `out`, and leave the native module in its package.

    If `declarations` are given, the module notices later changes to them and to the sources.
    """
    folder = out / "build" / name
    lists = render(
        "cmake/CMakeLists.txt.j2",
        name=name,
        out=out.resolve(),
        sources=[source.resolve() for source in sources],
        declarations=[path.resolve() for path in declarations],
        options=options,
        compile_flags=" ".join(_SPECIAL.sub(r"\\\g<0>", flag) for flag in options.compile_flags),
        pybind11=Path(pybind11.get_include()),
    )
    with locked(folder):
        Folder(folder, {"CMakeLists.txt": os.fsencode(lists)}).update()
        flags = [f"-DOPSMITH_ABI3={options.abi3}"]
        _configure_and_build(folder, folder / "cmake", out / "csrc" / name, flags, terminal)


def compile_project(project: Project) -> dict[str, Path]:
    """Build a project by its own CMakeLists.txt, in place. Gives each package's folder by name."""
    root = project.root
    if not (root / "CMakeLists.txt").is_file():
        hint = "add one that calls `opsmith_add_library`, or name the files and pass `-o OUT`"
        raise Problem("the project has no CMakeLists.txt", hint)
    tag = f"{sys.implementation.cache_tag}{getattr(sys, 'abiflags', '')}"
    folder = (root / "build" / f"in-place-{tag}").resolve()
    listing = folder / "opsmith-packages.txt"
    flags = [f"-DOPSMITH_IN_PLACE={listing.as_posix()}", f"-DOPSMITH_ABI3={project.wants_abi3()}"]
    with locked(folder):
        _configure_and_build(root, folder, folder, flags)
    if not listing.exists():
        raise Problem("CMakeLists.txt builds no library", "call `opsmith_add_library` in it")
    lines = (os.fsdecode(line).partition(" ") for line in listing.read_bytes().splitlines())
    return {name: Path(package) for name, _, package in lines}


def _configure_and_build(
    source: Path, folder: Path, generated: Path, options: list[str], terminal: Console | None = None
) -> None:
    """`generated` is a folder that will hold `kernels.h`, at any depth."""
    configure = [
        *(str(_CMAKE), "-S", str(source.resolve()), "-B", str(folder.resolve()), "-G", "Ninja"),
        f"-DCMAKE_MAKE_PROGRAM={_NINJA}",
        f"-DCMAKE_BUILD_TYPE={os.environ.get('CMAKE_BUILD_TYPE', 'Release')}",
        f"-DPython_EXECUTABLE={sys.executable}",
        f"-DOpsmith_DIR={_CONFIG_DIR}",
        *options,
    ]
    # CMake reads these only the first time, so a change to one needs a new cache.
    settings = [*BUILD_SETTINGS, "CMAKE_CXX_COMPILER_LAUNCHER"]
    wanted = repr([configure, [os.environ.get(name) for name in settings]])
    stamp = folder / "opsmith-configuration.txt"
    columns = TextColumn("{task.description}", markup=False), BarColumn(), MofNCompleteColumn()
    terminal = terminal or display.console()
    with Progress(*columns, TimeElapsedColumn(), console=terminal, transient=True) as progress:
        if not stamp.exists() or stamp.read_text(encoding="utf-8") != wanted:
            stamp.unlink(missing_ok=True)
            _run([*configure, "--fresh"], "Configuring", progress, generated)
            stamp.write_text(wanted, encoding="utf-8")
        _run([str(_CMAKE), "--build", str(folder)], "Compiling", progress, generated)


def _run(command: list[str], stage: str, progress: Progress, generated: Path) -> None:
    """Run a tool. Its steps move the bar, or are printed where there is no terminal."""
    task = progress.add_task(stage, total=None)
    symptoms: set[str] = set()
    with subprocess.Popen(
        command,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        env=os.environ | {"NINJA_STATUS": "[%f/%t] "},
        encoding="utf-8",
        errors="replace",
    ) as process:
        for line in process.stdout or ():
            symptoms.update(found.lastgroup or "" for found in _SYMPTOM.finditer(line))
            step = _STEP.match(line)
            if step and progress.console.is_terminal:
                progress.update(task, completed=int(step[1]), total=int(step[2]))
            # What CMake and Ninja add to the generator's own messages only hides them.
            elif not _CHATTER.match(line) and "generator" not in symptoms:
                progress.console.print(line.rstrip())
    progress.remove_task(task)
    if process.returncode:
        raise _failure(stage, symptoms, generated)


def _failure(stage: str, symptoms: set[str], generated: Path) -> Problem:
    if "generator" in symptoms:
        return Problem("the bindings could not be generated", "see the messages above")
    headers = " or ".join(os.path.relpath(path) for path in sorted(generated.rglob("kernels.h")))
    hint = "see the messages above"
    if "template" in symptoms:
        hint = f"a kernel's parameters differ from its declaration: copy them from {headers}"
    elif "link" in symptoms:
        hint = (
            f"define that function in the namespace and with the parameters that {headers} gives;"
            " a template needs OPSMITH_INSTANTIATE(name) after it"
        )
    return Problem(f"{stage.lower()} failed", hint)
