"""A folder of nested files, such as a site, is kept up to date like a flat one."""

import os
from pathlib import Path

import pytest

from opsmith_gen.diagnostics import Problem
from opsmith_gen.output import Folder
from support import contents


def test_nested_files_are_written_on_change_and_dropped_when_gone(tmp_path: Path) -> None:
    Folder(tmp_path, {"a/same": b"\xff", "a/b/old name": b"1", "edited": b"2"}).update()
    (tmp_path / "a/mine").write_bytes(b"3")

    folder = Folder(tmp_path, {"a/same": b"\xff", "edited": b"4"})
    folder.update()

    assert folder.stale == [tmp_path / "a/b/old name", tmp_path / "edited"]
    found = contents(tmp_path)
    del found[Folder.manifest]
    assert found == {"a/same": b"\xff", "a/mine": b"3", "edited": b"4"}


def test_a_nested_file_of_the_user_is_in_the_way(tmp_path: Path) -> None:
    (tmp_path / "a").mkdir()
    (tmp_path / "a/mine").write_bytes(b"1")
    with pytest.raises(Problem, match="a/mine is in the way"):
        Folder(tmp_path, {"a/mine": b"2"})


def test_no_link_leads_a_write_or_a_deletion_outside(tmp_path: Path) -> None:
    out, outside = tmp_path / "out", tmp_path / "outside"
    Folder(out, {"a/gone": b"1"}).update()
    (out / "a").rename(outside)
    (out / "a").symlink_to(outside)
    (out / "page").symlink_to(outside / "absent")

    Folder(out, {"page": b"2"}).update()

    assert (contents(outside), (out / "page").read_bytes()) == ({"gone": b"1"}, b"2")


@pytest.mark.parametrize("name", ["a\N{LINE SEPARATOR}b", os.fsdecode(b"jos\xe9")])
def test_a_file_with_an_odd_name_is_dropped_when_gone(tmp_path: Path, name: str) -> None:
    Folder(tmp_path, {name: b"1"}).update()
    Folder(tmp_path, {}).update()
    assert list(contents(tmp_path)) == [Folder.manifest]
