"""Builds a project's wheel, and has the platform's tool bundle the libraries that it links."""

import os
import shutil
import subprocess
import sys
import sysconfig
from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

from .diagnostics import Problem, Report

# These belong to the machine's CUDA driver, and must match its kernel module.
_DRIVER = (
    "libcuda.so*",
    "libnvidia-*",
    "libnvcuvid.so*",
    "libnvoptix.so*",
    "nvcuda.dll",
    "nvml.dll",
)


def build_wheel(root: Path, out: Path, excluded: Sequence[str], report: Report) -> Path:
    """Build with the Opsmith that is running, so that nothing has to be fetched."""
    with TemporaryDirectory(prefix="opsmith-wheel-") as scratch:
        built, repaired = Path(scratch, "built"), Path(scratch, "repaired")
        command = ["build", "--wheel", "--no-isolation", "--skip-dependency-check"]
        if _run([*command, "--outdir", str(built), str(root.resolve())]).returncode:
            raise Problem("the wheel could not be built", "see the messages above")
        (wheel,) = built.iterdir()
        repair = _run(
            [*_repair_command([*_DRIVER, *excluded]), str(repaired), str(wheel)], quiet=True
        )
        if repair.returncode:
            cause = repair.stdout.strip().rpartition("\n")[2]
            report.warn(
                f"the wheel serves only machines like this one, since its repair failed: {cause}"
            )
        else:
            (wheel,) = repaired.iterdir()
        out.mkdir(parents=True, exist_ok=True)
        return Path(shutil.copyfile(wheel, out / wheel.name))


def _repair_command(excluded: Sequence[str]) -> list[str]:
    """It lacks the folder to write to, and the wheel."""
    tools = {"darwin": ["delocate.cmd.delocate_wheel"], "win32": ["delvewheel", "repair"]}
    exclusions = (f"--exclude={name}" for name in excluded)
    return [*tools.get(sys.platform, ["auditwheel", "repair"]), *exclusions, "-w"]


def _run(command: list[str], *, quiet: bool = False) -> subprocess.CompletedProcess[str]:
    # The environment has patchelf, and need not be active.
    path = os.pathsep.join([sysconfig.get_path("scripts"), *os.get_exec_path()])
    return subprocess.run(
        [sys.executable, "-P", "-m", *command],
        env=os.environ | {"PATH": path},
        stdout=subprocess.PIPE if quiet else None,
        stderr=subprocess.STDOUT if quiet else None,
        encoding="utf-8",
        errors="replace",
        check=False,
    )
