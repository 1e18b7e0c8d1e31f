"""What the pages of a library say."""

from pathlib import Path

import pytest

from docs.sites import Site, fields, opsmith, signatures, sphinx, words
from support import ROOT


def test_each_overload_has_an_entry_and_their_example_is_shown_once(fastnorm: Site) -> None:
    page = fastnorm.article("fastnorm.size")
    assert signatures(page) == [
        "fastnorm.size(x: Tensor, dim: None = None) → Size",
        "fastnorm.size(x: Tensor, dim: int) → int",
    ]
    assert words(page).count("fastnorm.Size([2, 3])") == 1


def test_an_entry_has_its_parameters_dtypes_and_devices(fastnorm: Site) -> None:
    found = fields(fastnorm.article("fastnorm.rms_norm"))
    assert "eps \N{EN DASH} Added to the mean square." in found["Parameters"]
    assert (found["Dtypes"], found["Devices"]) == ("float32, float64", "CPU, CUDA")


def test_choices_are_shown_as_a_literal(fastnorm: Site) -> None:
    (signature,) = signatures(fastnorm.article("fastnorm.pad"))
    assert "mode: Literal['constant', 'edge'] = 'constant'" in signature


def test_a_borrowed_tensor_links_to_the_kinds_of_array(fastnorm: Site) -> None:
    assert fastnorm.article("fastnorm.pad").select("dt.sig a[title='fastnorm.Tensor']")
    kinds = "torch.Tensor, opsmith.Tensor, jax.Array, cupy.ndarray or dask.array.Array"
    assert kinds in words(fastnorm.article("fastnorm.Tensor"))


def test_classes_have_pages_with_their_members(fastnorm: Site, odd: Site) -> None:
    assert signatures(fastnorm.article("fastnorm.MinmaxResult")) == [
        "class fastnorm.MinmaxResult",
        "MinmaxResult.min: Tensor",
        "MinmaxResult.max: Tensor",
    ]
    assert signatures(fastnorm.article("fastnorm.Size")) == [
        "class fastnorm.Size(sizes: Iterable[SupportsIndex] = (), /)",
        "Size.numel() → int",
    ]
    assert "Which device of that type." in fields(odd.article("odd.device"))["Parameters"]
    assert "odd.float32: dtype" in signatures(odd.article("odd.float32"))
    assert "property Tensor.shape: Size" in signatures(odd.article("odd.Tensor"))


def test_defaults_are_real_and_stay_text(odd: Site) -> None:
    assert signatures(odd.article("odd.norm")) == [
        r"odd.norm(x: Tensor, idx: Tensor, mode: str = 'a`b\\c <b> ) -> *x*', "
        "from_: float = 0.001, d: dtype = odd.int64, *, tensor: bool = False) → NormResult"
    ]


def test_types_link_to_classes_and_never_to_a_constant_or_field_of_that_name(odd: Site) -> None:
    links = odd.article("odd.norm").select("dt.sig a.reference")
    assert {link["title"] for link in links} == {"odd.Tensor", "odd.dtype", "odd.NormResult"}
    assert not odd.article("odd.index").select("dt.sig a.reference")


def test_every_section_of_a_doc_reaches_the_page(odd: Site) -> None:
    page = odd.article("odd.norm")
    found = fields(page)
    assert found["Returns"] == "Two things."
    assert found["Raises"] == "ValueError \N{EN DASH} It is *bad*."
    assert found["Dtypes"] == "float32, float64 for x int32, int64 for idx"
    assert [words(box) for box in page.select(".admonition")] == [
        "Deprecated Use index <b>now</b>.",
        "Note A note.",
    ]
    assert "a row, with two lines" in map(words, page.select("li"))


def test_a_page_names_only_the_devices_that_can_run_its_operator(odd: Site) -> None:
    assert fields(odd.article("odd.other"))["Devices"] == "CPU"
    assert fields(odd.article("odd.Norm"))["Devices"] == "CUDA"


def test_backticks_link_operators_but_not_parameters(odd: Site) -> None:
    links = odd.article("odd.norm").select("dl.py > dd a.reference code")
    assert [link.parent["title"] for link in links] == [
        "odd.index",
        "odd.index",
        "odd.linalg.det",
        "odd.Tensor.flip",
        "odd.search",
    ]


def test_markup_of_other_languages_stays_text(odd: Site) -> None:
    page = odd.article("odd.norm")
    text = words(page)
    assert (
        ".. raw:: html <script>alert(2)</script> :ref: {{ x }} {% if %} \"\"\" ''' -- ... "
        r"C:\new\table http://example.com a@b.com *stars* **more** name_ |sub| [1]_ ends::"
    ) in text
    assert '''>>> print('<b>*x*</b> `` {{ y }} \\\\ """') <b>*x*</b> `` {{ y }} \\ """''' in text
    assert "for $5 or $6." in text
    assert not page.select("script, b, i")
    assert [link["href"] for link in page.select("a.external")] == ["http://example.com"]


def test_maths_is_typeset_when_the_site_is_built(odd: Site) -> None:
    page = odd.article("odd.norm")
    assert [words(text) for text in page.select("mtext")] == ["<script>alert(1)</script>"]
    assert [words(part) for part in page.select("math[display=block] mfrac > *")] == ["1", "2"]


def test_each_family_has_a_summary_table(odd: Site) -> None:
    tables = {
        words(table.find_previous("h2")): [words(row) for row in table.select("tr")]
        for table in odd.page("index.html").select("table.opsmith-summary")
    }
    assert list(tables) == ["Odd", "<b> *x* `y` name 漢", "Submodules", "Types"]
    assert tables["Odd"][:2] == ["Norm A. Upper.", "index Index."]
    assert any(row.startswith("norm Deprecated. Compute") for row in tables["Odd"])


def test_no_two_names_share_a_file_on_any_file_system(odd: Site) -> None:
    names = ["odd", "odd.Tensor", "odd.tensor", "odd.Norm", "odd.norm", "odd.index", "odd.search"]
    files = {odd.inventory[name].lower() for name in names}
    assert len(files | {"search.html"}) == len(names) + 1
    assert odd.inventory["odd.norm"] == "odd.norm.html"


@pytest.mark.parametrize(
    "name", ["fastnorm", "odd", pytest.param("own", marks=[pytest.mark.slow, pytest.mark.long])]
)
def test_a_site_has_no_broken_link_and_loads_nothing_from_elsewhere(
    name: str, request: pytest.FixtureRequest
) -> None:
    site: Site = request.getfixturevalue(name)
    assert site.broken_links() == []
    loaded = site.addresses("link[rel=stylesheet], [src]")
    assert loaded
    assert [address for _, address in loaded if "//" in address] == []


def test_generated_pages_of_two_libraries_build_in_a_stock_project(tmp_path: Path) -> None:
    for file in (Path(__file__).with_name("odd.yaml"), ROOT / "examples/fastnorm/ops.yaml"):
        assert opsmith("generate", file, "--only", "docs", "-o", tmp_path).returncode == 0
    (tmp_path / "docs/index.rst").write_text("All\n===\n\n.. toctree::\n   :glob:\n\n   */index\n")
    result = sphinx("-q", "-C", "-W", tmp_path / "docs", tmp_path / "html")
    assert (result.returncode, result.stderr) == (0, "")
    page = Site(tmp_path / "html").article("odd.norm")
    assert "\"\"\" ''' -- ..." in words(page)
    assert not page.select("dt.sig a[title='odd.bool']")


@pytest.mark.slow
def test_a_large_foreign_library_keeps_its_pages_out_of_the_sidebar(tmp_path: Path) -> None:
    file = tmp_path / "many.yaml"
    file.write_text("".join(f"- func: f{i}(int a, int b=1) -> int\n" for i in range(301)))
    assert opsmith("docs", file, "--name", "many", "-o", tmp_path / "html").returncode == 0
    site = Site(tmp_path / "html")
    page = site.page(site.inventory["many.f7"])
    assert signatures(page) == ["many.f7(a: int, b: int = 1) → int"]
    assert [words(link) for link in page.select(".sidebar-tree a")] == ["Operators", "Types"]
    assert site.page("index.html").select("table a[title='many.f7']")
