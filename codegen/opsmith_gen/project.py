"""Finds the project around a folder: the nearest `pyproject.toml` with `[tool.opsmith]`."""

import tomllib
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from .diagnostics import Problem, suggest


@dataclass(frozen=True)
class Project:
    """`patterns` are globs, relative to `root`, that name the declaration files."""

    root: Path
    patterns: tuple[str, ...]

    def declarations(self) -> list[Path]:
        files: list[Path] = []
        for pattern in self.patterns:
            if not (found := sorted(self.root.glob(pattern))):
                hint = f"correct `declarations` in {self.root / 'pyproject.toml'}"
                raise Problem(f"no file matches `{pattern}`", hint)
            files += found
        return list(dict.fromkeys(files))

    def wants_abi3(self) -> bool:
        """Whether its wheels are for the stable ABI, so that a build in place should be too."""
        match _document(self.root / "pyproject.toml"):
            case {"tool": {"scikit-build": {"wheel": {"py-api": str(tag)}}}}:
                return tag.startswith("cp3")
        return False


def find_project() -> Project:
    """The project around the current folder, with a root that is relative to that folder."""
    root = Path()
    for _ in Path.cwd().parts:
        path = root / "pyproject.toml"
        if path.is_file() and (patterns := declaration_patterns(path)):
            return Project(root, patterns)
        root /= ".."
    hint = "name the files, or run this in a project that `opsmith init` made"
    raise Problem("no declaration files were given, and there is no project here", hint)


def declaration_files(given: Sequence[Path]) -> list[Path]:
    """The files that the user named, or else those of the project."""
    return list(given) or find_project().declarations()


def _document(path: Path) -> dict[str, object]:
    try:
        return tomllib.loads(path.read_text(encoding="utf-8-sig"))
    except (tomllib.TOMLDecodeError, UnicodeDecodeError) as error:
        raise Problem(f"cannot read {path}: {error}", "correct the file") from None


def declaration_patterns(path: Path) -> tuple[str, ...]:
    match _document(path):
        case {"tool": {"opsmith": dict(table)}}:
            for key in table.keys() - {"declarations"}:
                message = f"unknown key `{key}` under [tool.opsmith] in {path}"
                raise Problem(message, suggest(key, ["declarations"]))
            patterns = table.get("declarations")
            if not patterns or not isinstance(patterns, list) or not all(map(_is_glob, patterns)):
                message = f"`declarations` in {path} must list paths within the project"
                raise Problem(message, 'write `declarations = ["ops.yaml"]`')
            return tuple(patterns)
    return ()


def _is_glob(pattern: object) -> bool:
    if not isinstance(pattern, str):
        return False
    parts = Path(pattern).parts
    is_relative = bool(parts) and not Path(pattern).is_absolute()
    return is_relative and all(part == "**" or "**" not in part for part in parts)
