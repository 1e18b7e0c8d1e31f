"""Makes a project that was built usable: as a wheel, or in place in the current environment."""

import json
import os
import shutil
import subprocess
import sys
import sysconfig
from importlib.machinery import PathFinder
from importlib.metadata import distributions
from pathlib import Path
from urllib.parse import unquote_to_bytes, urlsplit

from .diagnostics import Problem
from .output import SCRATCH


def build_wheel(root: Path, out: Path) -> None:
    """Build with the Opsmith that is running, so that nothing has to be fetched."""
    command = [sys.executable, "-P", "-m", "build", "--wheel", "--no-isolation"]
    command += ["--skip-dependency-check", "--outdir", str(out.resolve()), str(root.resolve())]
    if subprocess.run(command, check=False).returncode:
        raise Problem("the wheel could not be built", "see the messages above")


def update_editable(package: Path, root: Path) -> str:
    """Replace what an editable install of the project holds of the package. Empty if there is none.

    Such an install imports its own copy of the native module, whatever is on the path.
    """
    copies = _editable_copies(package.name, root)
    if not any(name.startswith("_C.") for name in copies):
        return ""
    # Without PACKAGE_DIR the install has the generated modules too. pip would not know a new one.
    built = {path.relative_to(package).as_posix() for path in package.rglob("*.py")}
    if "_ops.py" in copies and built - copies.keys():
        return "The editable install hides it and lacks a module: run `pip install -e .` again."
    for name, copy in copies.items():
        if (package / name).is_file():
            # A new file, since a running process may have mapped the old one.
            scratch = copy.with_name(SCRATCH)
            shutil.copy(package / name, scratch)
            scratch.replace(copy)
    return f"The editable install of {package.name} now has this build."


def _editable_copies(package: str, root: Path) -> dict[str, Path]:
    """The package's files in an editable install of the project (PEP 610), by path in it."""
    for installed in distributions():
        origin = json.loads(installed.read_text("direct_url.json") or "{}")
        if origin.get("dir_info", {}).get("editable"):
            source = Path(os.fsdecode(unquote_to_bytes(urlsplit(origin["url"]).path)))
            if source.resolve() == root.resolve():
                files = [file for file in installed.files or () if file.parts[0] == package]
                files = [file for file in files if file.suffix != ".pyc"]
                return {"/".join(file.parts[1:]): Path(file.locate()) for file in files}
    return {}


def link(package: Path) -> str:
    """Put the package on this environment's path. Gives what the user should know about that."""
    if sys.prefix == sys.base_prefix and not (Path(sys.prefix) / "conda-meta").is_dir():
        return f"This is no virtual environment: add {package.parent} to PYTHONPATH to import it."
    site = Path(sysconfig.get_path("purelib"))
    line, alias = str(package.parent), site / f"_opsmith_{package.name}.link"
    alias.unlink(missing_ok=True)
    # Python strips each line, and decodes it by the locale of the day. If that fails, it stops.
    if not (line.isascii() and line.isprintable() and line == line.strip()):
        alias.symlink_to(package.parent, target_is_directory=True)
        line = alias.name
    alias.with_suffix(".pth").write_text(f"{line}\n", encoding="ascii")
    installed = PathFinder.find_spec(package.name, [str(site)])
    if (installed and installed.origin) or any(site.glob(f"{package.name}/_C.*")):
        return f"An installed copy hides it: run `pip uninstall {package.name}` to import this one."
    return f"`import {package.name}` now works in this environment."
