"""What a build is made from.

CMake runs this by its path, to compile the files' stamps into a module that stays beside them. So
it imports only the standard library.
"""

import os
import re
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from zlib import crc32

CPP_SUFFIXES = (".cpp", ".cc", ".cxx", ".cu")
# The variables of the environment that change what the compilers make.
BUILD_SETTINGS = (
    *("CXX", "CXXFLAGS", "LDFLAGS", "CMAKE_BUILD_TYPE", "CMAKE_TOOLCHAIN_FILE"),
    *("CUDACXX", "CUDAHOSTCXX", "CUDAFLAGS", "CUDAARCHS"),
)

_INCLUDE = re.compile(
    rb'^(?:\xef\xbb\xbf)?[ \t]*#[ \t]*include[ \t]*(["<])([^">\n]+)', re.MULTILINE
)


def includes_of(content: bytes, beside: Path | None, folders: Sequence[Path]) -> Iterator[Path]:
    """The headers that a text includes from its own folder or from the others."""
    for mark, name in _INCLUDE.findall(content):
        places = [beside, *folders] if beside and mark == b'"' else folders
        found = filter(Path.is_file, (place / os.fsdecode(name) for place in places))
        if header := next(found, None):
            yield header.resolve()


def read_with_headers(
    files: Iterable[Path], folders: Sequence[Path], wanted: Callable[[Path], bool] = bool
) -> dict[Path, bytes]:
    """The files and all that they include, however indirectly."""
    contents: dict[Path, bytes] = {}
    waiting = list(files)
    for path in waiting:
        if path not in contents and wanted(path):
            contents[path] = path.read_bytes()
            waiting += includes_of(contents[path], path.parent, folders)
    return contents


def _stamp(listing: Path, out: Path) -> None:
    """Each line of `listing` is `file`, `include` or `skip`, a space, and a path."""
    listed: dict[str, list[Path]] = {"file": [], "include": [], "skip": []}
    for line in listing.read_bytes().splitlines():
        word, _, path = os.fsdecode(line).partition(" ")
        listed[word].append(Path(path).resolve())

    times: dict[Path, int] = {}

    def is_own(path: Path) -> bool:
        if not path.is_file() or any(map(path.is_relative_to, listed["skip"])):
            return False
        # Before it is read: a change in between must not pass for none.
        times[path] = path.stat().st_mtime_ns
        return True

    folders = [each for each in listed["include"] if "site-packages" not in each.parts]
    contents = read_with_headers(listed["file"], folders, is_own)
    rows = "".join(
        f'    {{"{_octal(path)}", {times[path]}, {crc32(content)}}},\n'
        for path, content in contents.items()
    )
    out.write_text(
        "#include <opsmith/generated_module.h>\n\n"
        f"constexpr opsmith::bind::Source sources[] = {{\n{rows}    {{}}}};\n"
        "[[maybe_unused]] const bool is_set = (opsmith::bind::built_from = sources) != nullptr;\n",
        encoding="ascii",
    )
    rule = " ".join(map(_for_make, contents))
    out.with_suffix(".d").write_bytes(os.fsencode(f"{_for_make(out)}: {rule}\n"))


def _octal(path: Path) -> str:
    return "".join(f"\\{byte:03o}" for byte in os.fsencode(path))


def _for_make(path: Path) -> str:
    return re.sub("[ #]", r"\\\g<0>", path.as_posix()).replace("$", "$$")


if __name__ == "__main__":
    _stamp(*map(Path, sys.argv[1:]))
