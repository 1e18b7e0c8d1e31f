"""Builds what the stages need below `build`, and changes nothing in the Python that runs them."""

import ctypes
import os
import shutil
import subprocess
import sys
import time
from pathlib import Path

from . import wheels
from .wheels import PIP, ROOT

# The import hook of an editable install would otherwise win over what is built here.
_SITECUSTOMIZE = """\
import sys
from importlib.machinery import PathFinder

sys.meta_path.insert(0, PathFinder)
"""


def has_gpu() -> bool:
    try:
        return bool(ctypes.CDLL("libcuda.so.1").cuInit(0) == 0)
    except OSError:
        return False


class Workspace:
    """Each build is incremental, so a stage asks for all that it needs, whatever ran before."""

    def __init__(self, wheel_folder: Path, architecture: str, is_rehearsal: bool) -> None:
        self.is_rehearsal = is_rehearsal
        self._wheel_folder, self._architecture = wheel_folder, architecture
        self._folder = ROOT / "build" / f"gpu-{sys.implementation.cache_tag}-{architecture}"
        self._path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
        self._has_runtime = False

    def find(self, program: str) -> str | None:
        """Look on the PATH, and beside nvcc."""
        nvcc = shutil.which("nvcc", path=self._path)
        beside = [str(Path(nvcc).resolve().parent)] if nvcc else []
        return shutil.which(program, path=os.pathsep.join([self._path, *beside]))

    def run(self, *command: str | Path, **variables: str) -> None:
        start = time.monotonic()
        print("$", *command, flush=True)
        subprocess.run(command, cwd=ROOT, env=self._environment() | variables, check=True)
        print(f"({time.monotonic() - start:.0f} s)", flush=True)

    def install_wheels(self) -> None:
        if lacking := [name for name in ("nvcc", "cmake", "ninja") if not self.find(name)]:
            sys.exit(f"the PATH has no {' and no '.join(lacking)}")
        site = self._folder / "site"
        site.mkdir(parents=True, exist_ok=True)
        (site / "sitecustomize.py").write_text(_SITECUSTOMIZE, encoding="utf-8")
        if addresses := wheels.missing(self._wheel_folder, self._environment()):
            self._install(site, *addresses)

    def build_example(self, name: str) -> None:
        """It needs the generator, and not the runtime."""
        folder = self._folder / name
        self.run(
            *("cmake", "-S", f"examples/{name}", "-B", folder, "-G", "Ninja"),
            "-DCMAKE_BUILD_TYPE=Release",
            f"-D{name.upper()}_CUDA=ON",
            f"-DCMAKE_CUDA_ARCHITECTURES={self._architecture}",
            f"-DOpsmith_DIR={ROOT / 'codegen/opsmith_gen/cmake'}",
            f"-DPython_EXECUTABLE={sys.executable}",
        )
        self.run("cmake", "--build", folder)

    def build_runtime(self) -> None:
        """As a user would, with the CUDA back end in the package."""
        if self._has_runtime:
            return
        shutil.rmtree(self._folder / "installed", ignore_errors=True)
        self._install(
            self._folder / "installed",
            "--no-build-isolation",
            f"--config-settings=build-dir={self._folder / 'runtime'}",
            "--config-settings=cmake.define.OPSMITH_CUDA=ON",
            f"--config-settings=cmake.define.CMAKE_CUDA_ARCHITECTURES={self._architecture}",
            ROOT,
        )
        self._has_runtime = True

    def _install(self, target: Path, *arguments: str | Path) -> None:
        options = ["--quiet", "--no-index", "--no-deps", "--upgrade", "--root-user-action=ignore"]
        self.run(*PIP, "install", *options, f"--target={target}", *arguments)

    def _environment(self) -> dict[str, str]:
        names = ("site", "installed", "fastnorm/generated", "segments/generated")
        folders = [str(self._folder / name) for name in names]
        inherited = {key: os.environ[key] for key in os.environ if key != "OPSMITH_CUDA_LIBRARY"}
        return inherited | {
            "PATH": self._path,
            "PYTHONPATH": os.pathsep.join(filter(None, [*folders, os.environ.get("PYTHONPATH")])),
            # What was printed is then there also if the time slot ends first.
            "PYTHONUNBUFFERED": "1",
            # The machine's own plugins could change the tests, or warn.
            "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1",
            **dict.fromkeys(
                ["OPSMITH_TEST_DEVICE", "SEGMENTS_DEVICE"], "cpu" if self.is_rehearsal else "cuda"
            ),
        }
