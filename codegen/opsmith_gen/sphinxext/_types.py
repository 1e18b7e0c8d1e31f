"""Makes the types in a generated signature link to exactly what they name."""

from docutils import nodes
from sphinx import addnodes


def pin_types(doctree: nodes.document) -> None:
    """Sphinx would look for each `int` at the end of every name, which takes quadratic time."""
    for signature in doctree.findall(addnodes.desc_signature):
        for reference in signature.findall(addnodes.pending_xref):
            reference.delattr("refspecific")
            # Intersphinx knows a builtin only by its bare name, which is now safe.
            reference["reftarget"] = reference["reftarget"].removeprefix("builtins.")
