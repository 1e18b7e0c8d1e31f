"""The files of a new project."""

import json
import posixpath
from hashlib import sha256
from importlib.metadata import Distribution, distribution
from pathlib import Path
from urllib.parse import quote, urlsplit

from . import modules
from .emit.render import render
from .json_schema import json_schema
from .names import cpp_namespace, package_folder

_TEMPLATES = Path(__file__).parent / "templates" / "init"

# Packaging tools would act on templates that had these names.
_RENAMED = {"gitignore": ".gitignore", "github": ".github"}


def project_files(name: str, requirement: str) -> dict[Path, str]:
    files = {Path("opsmith.schema.json"): json_schema()}
    folder = package_folder(name).as_posix()
    values = {
        "name": name,
        "folder": folder,
        "namespace": cpp_namespace(name),
        "requirement": requirement,
        "generated": modules.IGNORED,
    }
    for template in sorted(_TEMPLATES.rglob("*.j2")):
        relative = template.relative_to(_TEMPLATES)
        parts = [
            (_RENAMED | {"NAME": folder}).get(part, part) for part in relative.with_suffix("").parts
        ]
        files[Path(*parts)] = render(f"init/{relative.as_posix()}", **values)
    return files


def requirement() -> str:
    """A requirement for this Opsmith's generator, from where it was installed (PEP 610).

    A bare name would have pip look on PyPI, where Opsmith is not.
    """
    installed = distribution("opsmith")
    origin = json.loads(installed.read_text("direct_url.json") or "null")
    if origin is None:
        return f"opsmith=={installed.version}"
    url, subdirectory = origin["url"], origin.get("subdirectory", "")
    if not installed.version.endswith("+generator"):
        # A wheel of the whole serves one Python, and has no folder to choose.
        if urlsplit(url).path.endswith(".whl"):
            return f"opsmith @ {_pack_generator(installed).as_uri()}"
        subdirectory = posixpath.join(subdirectory, "codegen")
    if vcs := origin.get("vcs_info"):
        # The pip that comes with Python 3.11 refuses a repository's URL that has no host.
        url = url.replace("file:///", "file://localhost/", 1)
        url = f"{vcs['vcs']}+{url}@{vcs['commit_id']}"
    if subdirectory and "dir_info" in origin:
        url = posixpath.join(url, quote(subdirectory))
    elif subdirectory:
        url += f"#subdirectory={subdirectory}"
    return f"opsmith @ {url}"


def _pack_generator(installed: Distribution) -> Path:
    """A wheel of the generator alone, from the files of the whole."""
    from platformdirs import user_data_path
    from wheel.wheelfile import WheelFile  # type: ignore[import-untyped]

    version = f"{installed.version}+generator"
    info = f"opsmith-{version}.dist-info"
    metadata = (installed.read_text("METADATA") or "").replace(
        f"Version: {installed.version}\n", f"Version: {version}\n", 1
    )
    files = {
        file.as_posix(): file.read_binary()
        for file in installed.files or ()
        if file.parts[0] == __package__ and file.suffix != ".pyc"
    }
    # Projects go on naming it, so another Opsmith of the same version must not replace it.
    digest = sha256(repr(sorted(files.items())).encode()).hexdigest()[:16]
    path = user_data_path("opsmith") / digest / f"opsmith-{version}-py3-none-any.whl"
    path.parent.mkdir(parents=True, exist_ok=True)
    with WheelFile(path, "w") as wheel:
        for name, content in files.items():
            wheel.writestr(name, content)
        wheel.writestr(f"{info}/METADATA", metadata)
        wheel.writestr(f"{info}/entry_points.txt", installed.read_text("entry_points.txt") or "")
        wheel.writestr(
            f"{info}/WHEEL", "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n"
        )
    return path
