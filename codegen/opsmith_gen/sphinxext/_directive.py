"""The `opsmith` directive."""

from pathlib import Path

from docutils import nodes
from docutils.parsers import rst
from sphinx.util.docutils import SphinxDirective, new_document

from ..diagnostics import suggest
from ._doctests import prepare
from ._pages import FOLDER, OVERVIEW


class Overview(SphinxDirective):
    """Shows a library's summary tables, and puts its pages in the toctree."""

    required_arguments = 1

    def run(self) -> list[nodes.Node]:
        (name,) = self.arguments
        root = Path(self.env.srcdir, FOLDER)
        overviews = {path.parent.name: path for path in sorted(root.glob(f"*/{OVERVIEW}"))}
        if name not in overviews:
            self.env.note_reread()
            hint = suggest(name, overviews) if overviews else "see `opsmith_libraries` in conf.py"
            raise self.error(f"there are no pages of a library `{name}` ({hint})")
        self.env.note_dependency(overviews[name])
        # Without its first line, which would mark the whole document as generated.
        text = overviews[name].read_text(encoding="utf-8").partition("\n")[2]
        content = self._parse_rst(text, overviews[name])
        examples = [block for node in content for block in node.findall(nodes.doctest_block)]
        return [*content, *prepare(examples, name, name)]

    def _parse_rst(self, text: str, source: Path) -> list[nodes.Node]:
        if isinstance(self.state, rst.states.RSTState):
            return self.parse_text_to_nodes(text, allow_section_headings=True)
        # In a page of MyST, that would read it as Markdown.
        own = self.state.document
        document = new_document(str(source), own.settings)
        rst.Parser().parse(text, document)
        for section in document.findall(nodes.section):
            section["ids"] = []
            own.note_implicit_target(section, section)
        return list(document.children)
