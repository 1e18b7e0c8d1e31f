"""Builds the libraries that the benchmarks compare, each in its makers' usual way."""

import importlib
import sys
from pathlib import Path
from types import ModuleType

import jinja2
import nanobind  # type: ignore[import-untyped]
import pybind11

from .measure import Cost, cost_of

HERE = Path(__file__).parent
OPSMITH = (sys.executable, "-m", "opsmith_gen")

_TEMPLATES = jinja2.Environment(
    loader=jinja2.FileSystemLoader(HERE / "templates"), trim_blocks=True, lstrip_blocks=True
)


def expand(template: str, path: Path, **values: object) -> Path:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(_TEMPLATES.get_template(template).render(values))
    return path


def build_ours(out: Path, *files: Path | str) -> Cost:
    return cost_of(*OPSMITH, "build", *files, "-o", out)


def build_project(root: Path, out: Path) -> None:
    """Build with the project's own CMakeLists.txt, and leave the package in `out/generated`."""
    folder = HERE.parent / "codegen/opsmith_gen/cmake"
    options = [f"-DPython_EXECUTABLE={sys.executable}", f"-DOpsmith_DIR={folder}"]
    options += ["-DOPSMITH_ABI3=ON", "-DCMAKE_BUILD_TYPE=Release"]
    cost_of("cmake", "-S", root, "-B", out, "-GNinja", *options)
    cost_of("cmake", "--build", out)


def build_peer(tool: str, name: str, out: Path, *sources: Path) -> Cost:
    """Configure and compile a module with "nanobind" or "pybind11", and leave it in `out`."""
    expand("CMakeLists.txt.j2", out / "CMakeLists.txt", tool=tool, name=name, sources=sources)
    folder = nanobind.cmake_dir() if tool == "nanobind" else pybind11.get_cmake_dir()
    options = [f"-DPython_EXECUTABLE={sys.executable}", f"-D{tool}_DIR={folder}"]
    first = cost_of(
        "cmake", "-S", out, "-B", out, "-GNinja", "-DCMAKE_BUILD_TYPE=Release", *options
    )
    second = cost_of("cmake", "--build", out)
    return Cost(first.wall + second.wall, first.cpu + second.cpu, second.megabytes)


def import_from(folder: Path, name: str) -> ModuleType:
    sys.path.insert(0, str(folder))
    return importlib.import_module(name)
