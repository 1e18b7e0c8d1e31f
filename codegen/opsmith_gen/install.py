"""Makes a project that was built usable: as a wheel, or in place in the current environment."""

import subprocess
import sys
import sysconfig
from importlib.machinery import PathFinder
from pathlib import Path

from .diagnostics import Problem


def build_wheel(root: Path, out: Path) -> None:
    """Build with the Opsmith that is running, so that nothing has to be fetched."""
    command = [sys.executable, "-P", "-m", "build", "--wheel", "--no-isolation"]
    command += ["--skip-dependency-check", "--outdir", str(out.resolve()), str(root.resolve())]
    if subprocess.run(command, check=False).returncode:
        raise Problem("the wheel could not be built", "see the messages above")


def link(package: Path) -> str:
    """Put the package on this environment's path. Gives what the user should know about that."""
    if sys.prefix == sys.base_prefix and not (Path(sys.prefix) / "conda-meta").is_dir():
        return f"This is no virtual environment: add {package.parent} to PYTHONPATH to import it."
    site = Path(sysconfig.get_path("purelib"))
    (site / f"_opsmith_{package.name}.pth").write_text(f"{package.parent}\n", encoding="locale")
    installed = PathFinder.find_spec(package.name, [str(site)])
    if installed and installed.origin:
        return f"An installed copy hides it: run `pip uninstall {package.name}` to import this one."
    return f"`import {package.name}` now works in this environment."
