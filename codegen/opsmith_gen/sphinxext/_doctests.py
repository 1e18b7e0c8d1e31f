"""Gives each example its own globals under `sphinx.ext.doctest`. Other builders see no change."""

from collections.abc import Sequence

from docutils import nodes
from sphinx import addnodes

from ..typetable.kinds import packages_named


def prepare_page(doctree: nodes.document) -> None:
    for number, entry in enumerate(list(doctree.findall(addnodes.desc)), 1):
        blocks = list(entry.findall(nodes.doctest_block))
        module = next(entry.findall(addnodes.desc_signature)).get("module", "")
        doctree.extend(prepare(blocks, f"entry {number}", module.partition(".")[0]))


def prepare(blocks: Sequence[nodes.doctest_block], group: str, library: str) -> list[nodes.comment]:
    """Put the blocks in one group, and give the `testsetup` node that the group needs."""
    if not blocks:
        return []
    for block in blocks:
        block["groups"] = [group]
    named = packages_named("\n".join(block.astext() for block in blocks))
    code = f"import {', '.join(dict.fromkeys(['numpy as np', library, *named]))}"
    setup = nodes.comment(code, code, testnodetype="testsetup", groups=[group])
    setup.source, setup.line = blocks[0].source, blocks[0].line
    return [setup]
