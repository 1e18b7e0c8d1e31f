"""The declarations in the manual and the README are valid, and give what the text shows."""

import re
from textwrap import dedent

import pytest
import yaml

from opsmith_gen.loader.keys import ENTRY_KEYS, FILE_KEYS
from support import ROOT, opsmith

BLOCK = re.compile(r"^\.\. code-block:: yaml\n(?:   :.*\n)*((?:   .*\n|\n)*)", re.MULTILINE)
BLOCKS = {
    f"{page.stem}-{index}": dedent(block)
    for page in sorted(ROOT.glob("docs/*.rst"))
    for index, block in enumerate(BLOCK.findall(page.read_text()))
}


def completed(text):
    """A whole file, with what a short example leaves out."""
    root = yaml.safe_load(text)
    root = {"ops": root} if isinstance(root, list) else root
    if not root.keys() <= FILE_KEYS.keys():
        return text  # A foreign file.
    for entry in root.get("ops", ()):
        entry.setdefault("doc", "Do it.")
    is_own = re.search(r"Tensor(\(a\))? self|DLPack", text)
    words = dict.fromkeys([*re.findall(r"\w+", text), "input"], "One.")
    usual = {"library": "mylib", "arrays": ["own"] if is_own else ["numpy", "torch"]}
    return yaml.safe_dump(usual | root | {"args": words | root.get("args", {})}, sort_keys=False)


@pytest.mark.parametrize("name", BLOCKS)
def test_an_example_has_no_error_or_warning(name, tmp_path):
    (tmp_path / "ops.yaml").write_text(completed(BLOCKS[name]))
    done = opsmith("check", tmp_path / "ops.yaml")
    assert (done.exit_code, "warning" in done.stderr) == (0, False), done.stderr


def test_every_key_has_an_example():
    included = ROOT / "examples/neighbours/ops.yaml"  # By classes.rst.
    text = "".join(BLOCKS.values()) + included.read_text()
    assert [key for key in FILE_KEYS | ENTRY_KEYS if not re.search(rf"\b{key}:", text)] == []


@pytest.mark.parametrize("file", ["README.md", "docs/index.rst"])
def test_the_first_screen_shows_what_is_generated(file, tmp_path):
    def flat(text):
        return " ".join(text.split())

    (tmp_path / "ops.yaml").write_text(BLOCKS["index-0"])
    assert opsmith("generate", tmp_path / "ops.yaml", "-o", tmp_path).exit_code == 0
    stub = re.search(r'def clip.*?""".*?\n', (tmp_path / "mylib/_ops.pyi").read_text(), re.DOTALL)
    page = (tmp_path / "docs/mylib/mylib.clip.rst").read_text().replace("~mylib.", "")
    signature, rest = re.search(r"function:: (.*) -> .*\n.*\n((?s:.*))", page).groups()
    shown = flat((ROOT / file).read_text())
    for text in [BLOCKS["index-0"], stub[0], signature, *[rest] * file.endswith(".rst")]:
        assert flat(text) in shown
