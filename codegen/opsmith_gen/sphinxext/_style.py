"""Adds a style sheet of this package to a site."""

from pathlib import Path

from sphinx.application import Sphinx
from sphinx.config import Config


def add_style(app: Sphinx, name: str) -> None:
    def add_file(app: Sphinx, config: Config) -> None:
        path = Path(__file__).with_name("static") / name
        config.html_static_path = [str(path), *config.html_static_path]

    app.connect("config-inited", add_file)
    app.add_css_file(name)
