"""From declaration files to a library's signatures, and from those to files."""

from collections.abc import Sequence
from importlib import import_module
from pathlib import Path

from .diagnostics import Report
from .displaced import check_package
from .emit.collisions import check_cpp_names
from .loader import load
from .names import package_folder
from .output import Folder, locked
from .signatures import derive
from .signatures.api import Api

# Each part, with the folder under OUT that holds the library's folder.
PARTS = {"stubs": "", "bindings": "csrc", "docs": "docs"}
_EMITTERS = {
    "stubs": ("stubs", "definitions", "derivatives", "calls", "torch"),
    "bindings": ("bindings",),
    "docs": ("docs",),
}


def analyse(
    paths: Sequence[Path], name: str | None, report: Report, *, needs_name: bool = True
) -> Api:
    """The signatures of the library. They are complete only if `report` has not failed."""
    api = derive(load(paths, name, report, needs_name=needs_name), report)
    if not report.failed:
        check_cpp_names(api, report)
    return api


def emit(part: str, api: Api) -> dict[str, str]:
    """The text of each of the part's files. Only the emitters that are used get imported."""
    files: dict[str, str] = {}
    for emitter in _EMITTERS[part]:
        files |= import_module(f"{__package__}.emit.{emitter}").emit(api)
    return files


def folder_of(part: str, api: Api, out: Path) -> Path:
    name = api.library.name
    return out / PARTS[part] / (name if PARTS[part] else package_folder(name))


def stale_files(api: Api, out: Path, parts: Sequence[str]) -> list[Path]:
    return [path for folder in _folders(api, out, parts) for path in folder.stale]


def write(api: Api, out: Path, parts: Sequence[str], report: Report) -> list[Path]:
    """Bring `out` up to date, and give the files that were written or deleted."""
    with locked(out):
        folders = _folders(api, out, parts)
        for folder in folders:
            folder.update()
    if "stubs" in parts:
        package = folders[parts.index("stubs")]
        check_package(package.path, api.library.name, package.names, report)
    return [path for folder in folders for path in folder.stale]


def _folders(api: Api, out: Path, parts: Sequence[str]) -> list[Folder]:
    return [Folder(folder_of(part, api, out), emit(part, api)) for part in parts]
