"""Gives the generator's distribution the metadata of the whole. scikit-build-core calls it."""

import tomllib
from collections.abc import Mapping
from pathlib import Path
from typing import Any


def dynamic_metadata(settings: Mapping[str, Any], project: Mapping[str, Any]) -> dict[str, Any]:
    whole = tomllib.loads(Path(settings["source"]).read_text(encoding="utf-8"))["project"]
    inherited = {field: value for field, value in whole.items() if field != "name"}
    # pip installs nothing from a wheel or a git URL if that version is installed already.
    return inherited | {"version": f"{whole['version']}+generator"}
