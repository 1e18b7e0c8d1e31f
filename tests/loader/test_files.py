import pytest

from support import contents, opsmith

CLEAN = """\
library: lib
arrays: [numpy]
ops:
  - func: pad(Tensor x, int width=1) -> Tensor
    dtypes: [float32, float64]
    result: like(x)
    dispatch: {CPU: pad_cpu}
    doc: |
      Pad by a größe.

      Args:
          x: The input.
          width: How much.
"""

AS_SAVED = {
    "CRLF": CLEAN.replace("\n", "\r\n"),
    "byte-order mark": "\ufeff" + CLEAN,
    "document marks": f"---\n{CLEAN}...\n",
    "comments": "# Mine\n" + CLEAN.replace("like(x)", "like(x)  # same"),
    "trailing spaces": CLEAN.replace("\n", "  \n"),
    "no last line break": CLEAN.rstrip(),
    "folded schema": CLEAN.replace("func: pad(Tensor x, ", "func: >\n      pad( Tensor x,\n      "),
    "block lists": CLEAN.replace(" [float32, float64]", "\n      - float32\n      - float64"),
    "lists as text": CLEAN.replace("[float32, float64]", "float32, float64"),
    "merge": CLEAN.replace(
        "dispatch: {CPU: pad_cpu}", "<<: &d {dispatch: {CPU: pad_cpu}, result: no}"
    ),
    "narrow doc indent": CLEAN.replace("          ", "        "),
}


def generated(folder, text):
    folder.mkdir()
    (folder / "ops.yaml").write_bytes(text.encode())
    result = opsmith("generate", folder / "ops.yaml", "-o", folder / "out")
    assert result.exit_code == 0, result.stderr
    return contents(folder / "out")


@pytest.mark.parametrize("text", AS_SAVED.values(), ids=AS_SAVED)
def test_a_file_as_people_save_it_gives_the_output_of_a_clean_one(tmp_path, text):
    assert generated(tmp_path / "a path with spaces", text) == generated(tmp_path / "clean", CLEAN)
