"""A Sphinx extension that documents libraries from their declarations, and never imports them.

Its public surface is the setting `opsmith_libraries`, the directive `opsmith`, and the separate
extension `opsmith_gen.sphinxext.mathml`. `docs/sites.rst` describes them.
"""

from pathlib import Path

from sphinx.application import Sphinx
from sphinx.config import Config
from sphinx.util.typing import ExtensionMetadata

from ._directive import Overview
from ._doctests import prepare_page
from ._pages import write_pages

__all__ = ["setup"]


def setup(app: Sphinx) -> ExtensionMetadata:
    # A change needs no rebuild of its own: it shows in the pages, which Sphinx watches.
    app.add_config_value("opsmith_libraries", None, "", types=frozenset({dict, type(None)}))
    app.add_directive("opsmith", Overview)
    app.add_css_file("opsmith.css")
    app.connect("config-inited", _add_static_files)
    app.connect("builder-inited", write_pages)
    app.connect("doctree-read", prepare_page)
    return {"env_version": 1, "parallel_read_safe": True, "parallel_write_safe": True}


def _add_static_files(app: Sphinx, config: Config) -> None:
    config.html_static_path = [str(Path(__file__).with_name("static")), *config.html_static_path]
