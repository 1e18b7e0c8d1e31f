"""A Sphinx extension that writes maths as MathML, so that a site needs no script and no network."""

import re

from docutils import nodes
from docutils.utils.math.latex2mathml import tex2mathml
from sphinx.application import Sphinx
from sphinx.util import logging
from sphinx.util.math import get_node_equation_number
from sphinx.util.typing import ExtensionMetadata
from sphinx.writers.html5 import HTML5Translator

from ._style import add_style

__all__ = ["setup"]

# TeX reads `\frac12` as a half, and the converter as twelve over whatever follows.
_TWO_DIGITS = re.compile(r"(\\[dt]?(?:frac|binom))\s*(\d)(\d)")

_logger = logging.getLogger(__name__)


def setup(app: Sphinx) -> ExtensionMetadata:
    # Sphinx prefers any one other renderer to MathJax, so no setting is needed.
    app.add_html_math_renderer("mathml", (_visit_inline, None), (_visit_block, None))
    add_style(app, "opsmith-mathml.css")
    return {"parallel_read_safe": True, "parallel_write_safe": True}


def _visit_inline(translator: HTML5Translator, node: nodes.math) -> None:
    start = translator.starttag(node, "span", "", CLASS="math")
    translator.body += [start, _html(translator, node, node.astext()), "</span>"]
    raise nodes.SkipNode


def _visit_block(translator: HTML5Translator, node: nodes.math_block) -> None:
    translator.body.append(translator.starttag(node, "div", CLASS="math"))
    if node.get("number"):
        number = get_node_equation_number(translator, node)
        translator.body.append(f'<span class="eqno">({number})</span>')
    equations = [part for part in node.astext().split("\n\n") if part.strip()]
    translator.body += [*(_html(translator, node, tex) for tex in equations), "</div>\n"]
    raise nodes.SkipNode


def _html(translator: HTML5Translator, node: nodes.Element, tex: str) -> str:
    braced = _TWO_DIGITS.sub(r"\1{\2}{\3}", tex)
    try:
        html = tex2mathml(braced, as_block=isinstance(node, nodes.math_block))
    # Besides its own MathError, the converter lets others out on unbalanced input.
    except Exception as error:
        message = "cannot typeset $%s$, which is shown as written: %s"
        _logger.warning(
            message, tex, str(error), location=node, once=True, type="opsmith", subtype="math"
        )
        return f'<code class="literal">{translator.encode(tex)}</code>'
    # The converter lets the bars of a norm stretch unasked, and a subscript then drags one down.
    return html if "\\left" in tex else html.replace(">‖</mo>", ' stretchy="false">‖</mo>')
