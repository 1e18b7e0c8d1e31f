"""The packages that a GPU's machine may lack. It must have torch, NumPy, CMake and Ninja itself."""

import json
import subprocess
import sys
import tempfile
import tomllib
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
PIP = (sys.executable, "-m", "pip", "--disable-pip-version-check")

# What the tests import, beside what builds Opsmith.
_FOR_TESTS = ("dask[distributed]", "hypothesis", "pytest")
_MOST_BYTES = 50_000_000
# pip matches a platform's name exactly. A machine that runs torch has glibc 2.28 or later.
_PLATFORMS = ("manylinux2014", *(f"manylinux_2_{minor}" for minor in range(17, 29)))


def requirements() -> list[str]:
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))
    return [*project["build-system"]["requires"], *_FOR_TESTS]


def download(folder: Path, python_version: str, machine: str) -> None:
    """Add a wheel of each requirement, and of all that it needs, to the folder."""
    options = [f"--python-version={python_version}", "--only-binary=:all:", f"--dest={folder}"]
    options += [f"--platform={name}_{machine}" for name in _PLATFORMS]
    if subprocess.run([*PIP, "download", "--quiet", *options, *requirements()]).returncode:
        sys.exit(f"pip could not download the wheels for Python {python_version} on {machine}")
    sizes = [wheel.stat().st_size for wheel in folder.glob("*.whl")]
    print(f"{folder}: {len(sizes)} wheels, {sum(sizes) / 1e6:.1f} MB")
    if sum(sizes) > _MOST_BYTES:
        sys.exit(
            f"that is more than {_MOST_BYTES / 1e6:.0f} MB; if some are old, delete the folder"
        )


def missing(folder: Path, env: dict[str, str]) -> list[str]:
    """The addresses of the folder's wheels that this Python lacks, or has in too old a version."""
    with tempfile.TemporaryDirectory() as scratch:
        report = Path(scratch, "report.json")
        options = ["--quiet", "--dry-run", f"--report={report}", "--no-index"]
        options += [f"--find-links={folder}"] if folder.is_dir() else []
        if subprocess.run([*PIP, "install", *options, *requirements()], env=env).returncode:
            version = "{}.{}".format(*sys.version_info)
            sys.exit(
                f"{sys.executable} lacks a package that is not in {folder} either. On a machine "
                f"with a network, run `make cuda-wheels FOR_PYTHON={version}`, and copy it."
            )
        chosen = json.loads(report.read_text(encoding="utf-8"))["install"]
    return [each["download_info"]["url"] for each in chosen]
