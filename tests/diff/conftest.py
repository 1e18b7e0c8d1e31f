"""Writes small libraries, each operator with the doc that the loader asks for."""

from collections.abc import Callable
from pathlib import Path

import pytest
import yaml

from opsmith_gen.diagnostics import Report
from opsmith_gen.generate import analyse
from opsmith_gen.loader.schema import parse_schema
from opsmith_gen.signatures.api import Api

Entry = str | dict[str, object]


def _entry(entry: Entry) -> dict[str, object]:
    keys = {"func": entry} if isinstance(entry, str) else dict(entry)
    schema = parse_schema(str(keys["func"]))
    described = "".join(f"    {argument.name}: A value.\n" for argument in schema.arguments)
    summary = keys.pop("summary", f"Apply {schema.name}.")
    return {"doc": f"{summary}\n\n" + (described and f"Args:\n{described}"), **keys}


class _Dumper(yaml.SafeDumper):
    def represent_str(self, data: str) -> yaml.ScalarNode:
        return self.represent_scalar("tag:yaml.org,2002:str", data, "|" if "\n" in data else None)


_Dumper.add_representer(str, _Dumper.represent_str)


@pytest.fixture(scope="session")
def declare() -> Callable[..., Path]:
    """Write entries to a file. Keywords are the file's other keys."""

    def declare(path: Path, *entries: Entry, **settings: object) -> Path:
        document = {"library": "lib", **settings, "ops": [_entry(entry) for entry in entries]}
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(yaml.dump(document, Dumper=_Dumper))
        return path

    return declare


@pytest.fixture(scope="session")
def api_of(
    declare: Callable[..., Path], tmp_path_factory: pytest.TempPathFactory
) -> Callable[..., Api]:
    """The signatures of entries. A ValueError holds the loader's complaints."""
    path = tmp_path_factory.mktemp("declarations") / "ops.yaml"

    def api_of(*entries: Entry, **settings: object) -> Api:
        report = Report()
        api = analyse([declare(path, *entries, **settings)], None, report)
        if report.failed:
            raise ValueError([diagnostic.message for diagnostic in report.diagnostics])
        return api

    return api_of
