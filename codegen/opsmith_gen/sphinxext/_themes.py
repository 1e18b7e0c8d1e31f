"""Tells a theme what it cannot see in a generated page: its source, and its place in the site."""

import os
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import quote

from sphinx.application import Sphinx
from sphinx.environment import BuildEnvironment
from sphinx.environment.adapters.toctree import TocTree

from ..emit.docs import Site


class Place(NamedTuple):
    """`source` leads from the page's name to its declaration, and `parent` names a document."""

    source: str
    parent: str


def places_of(site: Site, folder: str, srcdir: Path) -> dict[str, Place]:
    """By document name. `folder` holds the pages, within `srcdir`."""
    places = {}
    for stem in (name.removesuffix(".rst") for name in site.pages):
        source, parent = "", site.parents.get(stem)
        if origin := site.origins.get(stem):
            path = Path(os.path.relpath(origin.source.path, srcdir / folder / stem))
            source = f"/{quote(os.fsencode(path.as_posix()))}#L{origin.line}"
        places[f"{folder}/{stem}"] = Place(source, f"{folder}/{parent}" if parent else "")
    return places


class Places(dict[str, Place]):
    def moved(self, _: Sphinx, env: BuildEnvironment) -> list[str]:
        """The pages that must be written again, though their text is the same."""
        earlier = vars(env).get("opsmith_places", {})
        vars(env)["opsmith_places"] = {name: tuple(place) for name, place in self.items()}
        return [name for name, place in self.items() if earlier.get(name) != place]

    def tell(self, app: Sphinx, page: str, _: str, context: dict[str, Any], __: object) -> None:
        if page not in self:
            return
        source, parent = self[page]
        # Every theme ends "Edit this page" with the page's name and this. No suffix, no link.
        context["page_source_suffix"] = source
        if parent and "toctree" in context:
            context["toctree"] = lambda **options: _toctree(app, page, parent, options)


def _toctree(app: Sphinx, page: str, parent: str, options: dict[str, Any]) -> str:
    """The sidebar of `parent`, which lies in the same folder."""
    builder: Any = app.builder
    options = {"collapse": True, "includehidden": False} | options
    options["maxdepth"] = options.get("maxdepth") or 0
    tree = TocTree(app.env).get_toctree_for(parent, builder, **options)
    html: str = builder.render_partial(tree)["fragment"]
    return html.replace('href="#"', f'href="{builder.get_relative_uri(page, parent)}"')
