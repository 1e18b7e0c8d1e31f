"""Writes each library's pages into the source folder, before Sphinx looks for its documents."""

import glob
from collections.abc import Iterator
from contextlib import chdir
from pathlib import Path

from sphinx.application import Sphinx
from sphinx.util import logging

from ..diagnostics import Diagnostic, Problem, Report
from ..emit.docs import Site
from ..generate import analyse
from ..output import Folder, locked
from ..project import find_project
from ._themes import Places, places_of

FOLDER = "generated"
OVERVIEW = "overview.inc"

_logger = logging.getLogger(__name__)


def write_pages(app: Sphinx) -> None:
    """Only a page that differs is written, so Sphinx reads again just what has changed."""
    root = Path(app.srcdir, FOLDER)
    report = Report()
    written, places = set(), Places()
    app.connect("env-updated", places.moved)
    # Before the theme's own handler, which renders the sidebar.
    app.connect("html-page-context", places.tell, priority=100)
    with report.collecting():
        for name, files in _libraries(app):
            api = analyse(files, name, report)
            if not report.failed:
                site, name = Site(api), api.library.name
                _update(root / name, site.pages | {OVERVIEW: site.overview(f"/{FOLDER}/{name}/")})
                written.add(name)
                places.update(places_of(site, f"{FOLDER}/{name}", Path(app.srcdir)))
    for diagnostic in dict.fromkeys(report.diagnostics):
        _log(diagnostic)
    if report.failed:
        # An exception would end in Sphinx's crash report. The last good pages stay instead.
        app.statuscode = 1
        return
    for overview in root.glob(f"*/{OVERVIEW}"):
        if overview.parent.name not in written and overview.with_name(Folder.manifest).exists():
            _update(overview.parent, {})


def _libraries(app: Sphinx) -> Iterator[tuple[str | None, list[Path]]]:
    """The name of each library, unless its files give it, and its declaration files."""
    libraries = app.config.opsmith_libraries
    hint = 'write `opsmith_libraries = {"NAME": ["../ops.yaml"]}` in conf.py'
    if libraries is None:
        with chdir(app.confdir):
            try:
                files = [path.resolve() for path in find_project().declarations()]
            except Problem as problem:
                raise Problem(problem.message, f"{problem.hint}; or {hint}") from None
        yield None, files
        return
    if not isinstance(libraries, dict) or not all(map(_is_library, libraries.items())):
        raise Problem("`opsmith_libraries` must map names to lists of files", hint)
    for name, patterns in libraries.items():
        files = [path for pattern in patterns for path in _matches(Path(app.confdir), pattern)]
        yield name, list(dict.fromkeys(files))


def _is_library(item: tuple[object, object]) -> bool:
    name, patterns = item
    if not (isinstance(name, str) and isinstance(patterns, list | tuple) and patterns):
        return False
    return all(isinstance(pattern, str | Path) for pattern in patterns)


def _matches(folder: Path, pattern: str | Path) -> list[Path]:
    if (folder / pattern).is_file():
        return [(folder / pattern).resolve()]
    # Path.glob refuses an absolute pattern.
    found = glob.glob(str(pattern), root_dir=folder, recursive=True)  # noqa: PTH207
    if not found:
        hint = "correct `opsmith_libraries`, whose paths start from the folder of conf.py"
        raise Problem(f"no file matches `{pattern}`", hint)
    return [(folder / name).resolve() for name in sorted(found)]


def _update(folder: Path, files: dict[str, str]) -> None:
    try:
        with locked(folder):
            Folder(folder, files).update()
    except OSError as error:
        hint = "the pages are written into the source folder: check its permissions"
        raise Problem(f"cannot write to {folder}: {error.strerror}", hint) from None


def _log(diagnostic: Diagnostic) -> None:
    where = diagnostic.location
    location = where and f"{where.source.path}:{where.line}"
    if diagnostic.severity == "error":
        _logger.error("%s (%s)", diagnostic.message, diagnostic.hint, location=location)
    else:
        _logger.info("%s: %s", diagnostic.severity, diagnostic.message, location=location)
