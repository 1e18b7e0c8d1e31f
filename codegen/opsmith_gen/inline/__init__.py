"""Builds a library from paths or text, and imports it. A cached one needs none of the generator."""

import os
import sys
from collections.abc import Iterable, Sequence
from importlib import import_module
from importlib.machinery import ModuleSpec
from importlib.util import module_from_spec
from pathlib import Path
from types import ModuleType

from .errors import BuildError
from .request import Given, Request

__all__ = ["BuildError", "load"]


def load(
    declarations: Given | Iterable[Given],
    sources: Given | Iterable[Given] = (),
    *,
    cuda_sources: Given | Iterable[Given] = (),
    name: str | None = None,
    include_dirs: Given | Iterable[Given] = (),
    compile_flags: Sequence[str] = (),
    link_flags: Sequence[str] = (),
    verbose: bool = False,
) -> ModuleType:
    """Build a library, unless the cache has it, and return its package.

    A str of one line that ends in a suffix such as `.yaml` or `.cpp` is a path. Any other is text.

    Args:
        declarations: YAML.
        sources: C++. A text need not include `kernels.h`.
        cuda_sources: CUDA. A path that ends in `.cu` may also be among `sources`.
        name: The library's name, in place of `library:`.
        include_dirs: Folders of headers. A change to one that is included builds again.
        compile_flags: More options for the compiler, such as `["-march=native"]`.
        link_flags: More options for the linker, such as `["-lfftw3"]`.
        verbose: Show the progress and the compiler's warnings.

    Raises:
        BuildError: If a declaration is wrong, or compiling or linking fails.
    """
    if isinstance(compile_flags, str) or isinstance(link_flags, str):
        raise TypeError(
            "load(): give compile_flags and link_flags as lists, with a str for each flag"
        )
    files, folders = _several(declarations), _several(include_dirs)
    code = [(each, ".cpp") for each in _several(sources)]
    code += [(each, ".cu") for each in _several(cuda_sources)]

    def read() -> Request:
        return Request(files, code, name, folders, list(compile_flags), list(link_flags))

    request, cache = read(), _cache_folder()
    while not (folder := cache / request.key).is_dir():
        from .building import build_into

        # A file that was saved meanwhile must not be stored under the key of its old text.
        request = build_into(folder, request, read, verbose=verbose)
    # Each build has a package of its own above it, so that all can be in one process.
    parent = f"_opsmith_{request.key}"
    if parent not in sys.modules:
        spec = ModuleSpec(parent, None, is_package=True)
        spec.submodule_search_locations = [str(folder)]
        sys.modules.setdefault(parent, module_from_spec(spec))
    return import_module(f"{parent}.{(folder / '.name').read_bytes().decode()}")


def _several(given: Given | Iterable[Given]) -> list[Given]:
    return [given] if isinstance(given, str | os.PathLike) else list(given)


def _cache_folder() -> Path:
    if chosen := os.environ.get("OPSMITH_CACHE_DIR"):
        return Path(chosen).absolute()
    return Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache", "opsmith")
