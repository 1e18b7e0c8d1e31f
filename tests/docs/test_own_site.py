"""Opsmith's own site covers the runtime, and runs every example that it declares."""

import doctest
import inspect
import pkgutil
import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from importlib import import_module
from pathlib import Path

import opsmith
from docs.sites import Site, sphinx
from opsmith_gen.diagnostics import Report
from opsmith_gen.generate import analyse
from support import ROOT, RUNTIME_FILES

_PROMPT = re.compile(r"^ *(?:>>> |\.\. testcode::)", re.MULTILINE)
# A prompt in a listing of a declaration file is part of that listing.
_LISTING = re.compile(r"^( *)\.\. code(?:-block)?:: yaml\n(?:\1 .*\n|\n)*", re.MULTILINE)


def public_objects() -> Iterator[tuple[str, object]]:
    found = [module.name for module in pkgutil.walk_packages(opsmith.__path__, "opsmith.")]
    for module in [opsmith, *(import_module(name) for name in found if "._" not in name)]:
        yield module.__name__, module
        for name in module.__all__:
            value = getattr(module, name)
            yield f"{module.__name__}.{name}", value
            for member, content in vars(value).items() if inspect.isclass(value) else ():
                # A member of an enumeration is documented under the name that the package exports.
                if not member.startswith("_") and member not in getattr(value, "__members__", ()):
                    yield f"{module.__name__}.{name}.{member}", content


def test_every_public_name_and_module_has_a_page(own: Site) -> None:
    names = {name for name, _ in public_objects()}
    assert {"opsmith.utils.swap_tensors", "opsmith.Tensor.size", "opsmith.float32"} <= names
    assert names - own.inventory.keys() == set()


def declared_examples(site: Site) -> Counter[str]:
    """How many statements each document must run, by the sources and not by the pages."""
    texts: dict[str, set[str]] = defaultdict(set)
    for path in (ROOT / "docs").rglob("*.rst"):
        document = path.relative_to(ROOT / "docs").with_suffix("")
        if document.parts[0] != "generated":
            texts[f"{document}.html"].add(_LISTING.sub("", path.read_text(encoding="utf-8")))
    api = analyse(RUNTIME_FILES, None, Report())
    for function in api.functions:
        page = site.inventory[f"opsmith.{function.path}".removesuffix(".__init__")]
        for signature in function.signatures:
            if signature.operator.doc and not signature.in_place:
                texts[page].update(signature.operator.doc.examples)
    for name, value in public_objects():
        if inspect.isfunction(value):
            texts[site.inventory[name]].add(value.__doc__ or "")
    counts = {page: len(_PROMPT.findall("\n".join(found))) for page, found in texts.items()}
    return +Counter({page.removesuffix(".html"): count for page, count in counts.items()})


def test_every_declared_example_runs_and_passes(own: Site, tmp_path: Path) -> None:
    result = sphinx("-W", "-b", "doctest", "-d", own.path / ".doctrees", ROOT / "docs", tmp_path)
    assert result.returncode == 0, result.stdout + result.stderr
    ran: Counter[str] = Counter()
    for report in (tmp_path / "output.txt").read_text().split("\nDocument: ")[1:]:
        passed = re.search(r"^(\d+) passed", report, re.MULTILINE)
        ran[report.partition("\n")[0]] = int(passed[1]) if passed else 0
    declared = declared_examples(own)
    in_swap = doctest.DocTestParser().get_examples(opsmith.utils.swap_tensors.__doc__)
    assert declared["generated/opsmith.utils.swap_tensors"] == len(in_swap) > 0
    assert declared["generated/opsmith/opsmith.Tensor.size"] > 0
    assert declared - ran == Counter()
