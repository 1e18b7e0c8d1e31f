"""The settings of Opsmith's own site, which `opsmith docs` builds."""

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
