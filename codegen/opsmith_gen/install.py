"""Makes a project that was built in place importable in the current environment."""

import json
import os
import shutil
import sys
import sysconfig
from importlib.machinery import EXTENSION_SUFFIXES, PathFinder
from importlib.metadata import distributions
from pathlib import Path
from urllib.parse import unquote_to_bytes, urlsplit

from .names import package_folder
from .output import SCRATCH

# In the order in which Python looks for them.
_NATIVE_NAMES = [f"_C{suffix}" for suffix in EXTENSION_SUFFIXES]


def update_editable(library: str, package: Path, root: Path) -> str:
    """Replace what an editable install of the project holds of the package. Empty if there is none.

    Such an install imports its own copy of the native module, whatever is on the path.
    """
    copies = _editable_copies(library, root)
    if not any(name.startswith("_C.") for name in copies):
        return ""
    # Without PACKAGE_DIR the install has the generated modules too. pip would not know a new one.
    built = {path.relative_to(package).as_posix() for path in package.rglob("*.py")}
    if "_ops.py" in copies and built - copies.keys():
        return "The editable install hides it and lacks a module: run `pip install -e .` again."
    native = next(name for name in _NATIVE_NAMES if (package / name).is_file())
    if native not in copies:
        return "The editable install hides it and has another ABI: run `pip install -e .` again."
    for name, copy in copies.items():
        if (package / name).is_file():
            # A new file, since a running process may have mapped the old one.
            scratch = copy.with_name(SCRATCH)
            shutil.copy(package / name, scratch)
            scratch.replace(copy)
    return f"The editable install of {library} now has this build."


def _editable_copies(package: str, root: Path) -> dict[str, Path]:
    """The package's files in an editable install of the project (PEP 610), by path in it."""
    for installed in distributions():
        origin = json.loads(installed.read_text("direct_url.json") or "{}")
        if origin.get("dir_info", {}).get("editable"):
            source = _path_of(origin["url"])
            if source.resolve() == root.resolve():
                folder = package_folder(package)
                return {
                    file.relative_to(folder).as_posix(): Path(file.locate())
                    for file in installed.files or ()
                    if file.is_relative_to(folder) and file.suffix != ".pyc"
                }
    return {}


def _path_of(url: str) -> Path:
    path = os.fsdecode(unquote_to_bytes(urlsplit(url).path))
    return Path(path.removeprefix("/") if sys.platform == "win32" else path)


def link(library: str, package: Path) -> str:
    """Put the package on this environment's path. Gives what the user should know about that."""
    top = package.parents[library.count(".")]
    if sys.prefix == sys.base_prefix and not (Path(sys.prefix) / "conda-meta").is_dir():
        return f"This is no virtual environment: add {top} to PYTHONPATH to import it."
    site = Path(sysconfig.get_path("purelib"))
    line, alias = str(top), site / f"_opsmith_{library}.link"
    alias.unlink(missing_ok=True)
    # Python strips each line, and decodes it by the locale of the day. If that fails, it stops.
    if not (line.isascii() and line.isprintable() and line == line.strip()):
        alias.symlink_to(top, target_is_directory=True)
        line = alias.name
    alias.with_suffix(".pth").write_text(f"{line}\n", encoding="ascii")
    there = site / package_folder(library)
    installed = PathFinder.find_spec(there.name, [str(there.parent)])
    if (installed and installed.origin) or any(there.glob("_C.*")):
        return f"An installed copy hides it: run `pip uninstall {library}` to import this one."
    return f"`import {library}` now works in this environment."
