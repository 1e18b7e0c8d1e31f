"""Links the names of other packages in a `doc`, where intersphinx knows them."""

from docutils import nodes
from sphinx import addnodes
from sphinx.environment import BuildEnvironment
from sphinx.ext.intersphinx import InventoryAdapter


def link_other_packages(env: BuildEnvironment, doctree: nodes.document) -> None:
    """Only a dotted name counts, since a bare one is more often a parameter or a plain word."""
    inventory = InventoryAdapter(env).main_inventory
    known = [names for sort, names in inventory.items() if sort.startswith("py:")]
    for code in list(doctree.findall(nodes.literal)) if known else ():
        root, dot, rest = code.astext().removesuffix("()").partition(".")
        name = ("numpy" if root == "np" else root) + dot + rest
        is_free = not isinstance(code.parent, addnodes.pending_xref | nodes.reference)
        if dot and is_free and any(name in names for names in known):
            link = addnodes.pending_xref("", refdomain="py", reftype="obj", reftarget=name)
            code.parent.replace(code, link)
            link.append(code)
