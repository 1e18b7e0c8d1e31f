"""The files of a new project."""

import json
import posixpath
from importlib.metadata import distribution
from pathlib import Path
from urllib.parse import quote, urlsplit

from . import modules
from .emit.render import render
from .json_schema import json_schema

_TEMPLATES = Path(__file__).parent / "templates" / "init"

# Packaging tools would act on templates that had these names.
_RENAMED = {"gitignore": ".gitignore", "github": ".github"}


def project_files(name: str) -> dict[Path, str]:
    files = {Path("opsmith.schema.json"): json_schema()}
    values = {"name": name, "requirement": requirement(), "generated": modules.IGNORED}
    for template in sorted(_TEMPLATES.rglob("*.j2")):
        relative = template.relative_to(_TEMPLATES)
        parts = [
            (_RENAMED | {"NAME": name}).get(part, part) for part in relative.with_suffix("").parts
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
    # A wheel has no folder to choose, and nothing to compile.
    if not (installed.version.endswith("+generator") or urlsplit(url).path.endswith(".whl")):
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
