"""A Sphinx extension that documents libraries from their declarations, and never imports them.

Its public surface is the setting `opsmith_libraries`, the directive `opsmith`, and the separate
extension `opsmith_gen.sphinxext.mathml`. `docs/sites.rst` describes them.
"""

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.util.typing import ExtensionMetadata

from ..emit.render import MARKER
from ._directive import Overview
from ._doctests import prepare_page
from ._links import link_other_packages
from ._pages import write_pages
from ._style import add_style
from ._types import pin_types

__all__ = ["setup"]


def setup(app: Sphinx) -> ExtensionMetadata:
    # A change needs no rebuild of its own: it shows in the pages, which Sphinx watches.
    app.add_config_value("opsmith_libraries", None, "", types=frozenset({dict, type(None)}))
    app.add_directive("opsmith", Overview)
    add_style(app, "opsmith.css")
    app.connect("builder-inited", write_pages)
    app.connect("doctree-read", _finish_page)
    return {"env_version": 1, "parallel_read_safe": True, "parallel_write_safe": True}


def _finish_page(app: Sphinx, doctree: nodes.document) -> None:
    """Do for a generated page what its reST cannot say, and leave every other page alone."""
    if any(
        isinstance(node, nodes.comment) and node.astext() == MARKER for node in doctree.children
    ):
        pin_types(doctree)
        link_other_packages(app.env, doctree)
        prepare_page(doctree)
