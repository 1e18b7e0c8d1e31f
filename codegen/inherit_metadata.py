"""Gives the generator's distribution the metadata of the whole. scikit-build-core calls it."""

import tomllib
from collections.abc import Mapping
from pathlib import Path
from typing import Any


def dynamic_metadata(settings: Mapping[str, Any], project: Mapping[str, Any]) -> dict[str, Any]:
    whole = tomllib.loads(Path(settings["source"]).read_text(encoding="utf-8"))["project"]
    inherited = {field: value for field, value in whole.items() if field != "name"}
    # pip installs nothing from a wheel or a git URL if that version is installed already.
    version = f"{whole['version']}+generator"
    # The other licences are those of the libraries that the runtime's wheel holds.
    return inherited | {"version": version, "license": "MIT"}
