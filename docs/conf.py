"""The settings of Opsmith's own site, which `opsmith docs` builds."""

from docutils import nodes
from sphinx import addnodes
from sphinx.application import Sphinx

project = html_title = "Opsmith"
extensions = [
    "opsmith_gen.sphinxext",
    "opsmith_gen.sphinxext.mathml",
    "sphinx.ext.autodoc",
    "sphinx.ext.autosummary",
    "sphinx.ext.doctest",
    "sphinx.ext.napoleon",
    "sphinx_copybutton",
]

doctest_global_setup = "import numpy as np, opsmith"
default_role = "py:obj"
python_use_unqualified_type_names = True

copybutton_exclude = ".linenos, .gp, .go"  # Prompts and output.
html_theme = "furo"
html_static_path = ["static"]
html_css_files = ["manual.css"]
html_js_files = ["manual.js"]
html_copy_source = False
html_show_copyright = False
maximum_signature_line_length = 88
smartquotes_action = "D"  # Typeset dashes, and leave quotes and dots as they are written.


def setup(app: Sphinx) -> None:
    app.connect("doctree-read", _unlink_bool)


def _unlink_bool(_: Sphinx, doctree: nodes.document) -> None:
    """Sphinx would link the annotation `bool` in autodoc's signatures to the dtype."""
    for signature in doctree.findall(addnodes.desc_signature):
        for reference in signature.findall(addnodes.pending_xref):
            if reference["reftarget"] == "bool":
                reference["reftarget"] = "builtins.bool"
