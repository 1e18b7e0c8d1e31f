"""What `load` was asked for, and the key that stands for it in the cache."""

import os
from collections.abc import Iterable, Sequence
from hashlib import sha256
from importlib.machinery import EXTENSION_SUFFIXES
from pathlib import Path

from ..sources import BUILD_SETTINGS, CPP_SUFFIXES, includes_of, read_with_headers

Given = str | os.PathLike[str]

_FILE_SUFFIXES = (".yaml", ".yml", ".json", *CPP_SUFFIXES)


class Input:
    """A file or a text. `suffix` is that of the file which a text is to be written to."""

    def __init__(self, given: Given, suffix: str, folders: Sequence[Path]) -> None:
        self.path: Path | None = None
        if isinstance(given, str) and ("\n" in given or not given.endswith(_FILE_SUFFIXES)):
            self.text = given.encode()
            contents = [
                self.text,
                *read_with_headers(includes_of(self.text, None, folders), folders).values(),
            ]
        else:
            self.path = Path(given).absolute()
            contents = list(read_with_headers([self.path], folders).values())
        self.suffix = self.path.suffix if self.path else suffix
        self.digest = _digest(self.suffix, *(sha256(each).digest() for each in contents))


class Request:
    def __init__(
        self,
        declarations: Sequence[Given],
        sources: Sequence[tuple[Given, str]],
        name: str | None,
        include_dirs: Iterable[Given],
        compile_flags: Sequence[str],
        link_flags: Sequence[str],
    ) -> None:
        self.include_dirs = [Path(folder).absolute() for folder in include_dirs]
        self.declarations = [Input(each, ".yaml", ()) for each in declarations]
        self.sources = [Input(each, suffix, self.include_dirs) for each, suffix in sources]
        self.name, self.compile_flags, self.link_flags = name, compile_flags, link_flags
        # Installing Opsmith again gives this file a new time, and asking for the version is slow.
        generator = __file__, Path(__file__).stat().st_mtime_ns
        self.tools = _digest(
            generator, EXTENSION_SUFFIXES[0], [os.environ.get(n) for n in BUILD_SETTINGS]
        )
        inputs = [[each.digest for each in group] for group in (self.declarations, self.sources)]
        self.key = _digest(self.tools, inputs, name, compile_flags, link_flags)


def _digest(*parts: object) -> str:
    return sha256(ascii(parts).encode()).hexdigest()[:24]
