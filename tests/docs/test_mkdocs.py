"""mkdocstrings documents a generated package that has not been compiled."""

import sys

from docs.sites import Site, words
from opsmith_gen.diagnostics import Report
from opsmith_gen.generate import analyse
from opsmith_gen.signatures.typed import overloads
from support import FASTNORM, ROOT, opsmith, run

FILES = {"fastnorm": FASTNORM / "ops.yaml", "neighbours": ROOT / "examples/neighbours/ops.yaml"}
CONFIG = """
site_name: Mine
plugins:
  - mkdocstrings: {handlers: {python: {paths: [.], options: {allow_inspection: false}}}}
"""


def test_every_function_overload_and_class_is_shown(tmp_path):
    (tmp_path / "docs").mkdir()
    (tmp_path / "docs/index.md").write_text("::: fastnorm\n\n::: neighbours\n")
    (tmp_path / "mkdocs.yml").write_text(CONFIG)
    for file in FILES.values():
        assert opsmith("generate", file, "--only", "stubs", "-o", tmp_path).exit_code == 0
    run(sys.executable, "-m", "mkdocs", "build", "--strict", cwd=tmp_path)
    page = Site(tmp_path / "site").page("index.html")

    for name, file in FILES.items():
        api = analyse([file], None, Report())
        others = [*(each.path for each in api.library.named), *api.result_names]
        assert [each for each in others if not page.find(id=f"{name}.{each}")] == []
        for function in api.functions:
            entry = page.find(id=f"{name}.{function.path}").parent
            count = len(overloads(function, api.library))
            assert len(entry.select(".doc-overloads pre")) == (count if count > 1 else 0)
            assert function.signatures[0].operator.doc.summary[:20].strip("`") in words(entry)
