"""Which names Python and C++ allow, and what a name becomes where they do not."""

import keyword
import re
from collections.abc import Container, Iterable
from pathlib import PurePosixPath

from . import limits

_CPP_RESERVED_TEXT = """
    alignas alignof and and_eq asm auto bitand bitor bool break case catch char char8_t char16_t
    char32_t class compl concept const consteval constexpr constinit const_cast continue co_await
    co_return co_yield decltype default delete do double dynamic_cast else enum explicit export
    extern false float for friend goto if inline int long mutable namespace new noexcept not not_eq
    nullptr operator or or_eq private protected public register reinterpret_cast requires return
    short signed sizeof static static_assert static_cast struct switch template this thread_local
    throw true try typedef typeid typename union unsigned using virtual void volatile wchar_t while
    xor xor_eq
    alloca assert errno linux main offsetof std stderr stdin stdout unix EOF INFINITY NAN NULL
"""
_CPP_RESERVED = frozenset(_CPP_RESERVED_TEXT.split())
_IDENTIFIER = re.compile(rf"[A-Za-z_][A-Za-z0-9_]{{0,{limits.NAME_LENGTH - 1}}}")


def is_identifier(name: str) -> bool:
    return _IDENTIFIER.fullmatch(name) is not None


def is_cpp_name(name: str) -> bool:
    return is_identifier(name) and name not in _CPP_RESERVED


def is_python_name(name: str) -> bool:
    return is_identifier(name) and not keyword.iskeyword(name)


def is_dunder(name: str) -> bool:
    return name.startswith("__") and name.endswith("__")


def python_name(name: str) -> str:
    return f"{name}_" if keyword.iskeyword(name) else name


def cpp_name(name: str) -> str:
    return f"{name}_" if name in _CPP_RESERVED else name


def spellings(parameters: Iterable[str]) -> dict[str, str]:
    """Each parameter's name in the schema, by that name and by the one that Python has for it."""
    own = {name: name for name in parameters}
    names = {python_name(name): name for name in own} | own
    if "self" in names:
        names.setdefault("input", "self")
    return names


def camel_case(text: str) -> str:
    return "".join(word.capitalize() for word in re.findall("[A-Za-z0-9]+", text))


def unused(name: str, taken: Container[str]) -> str:
    """`name`, with as many trailing underscores as it takes to be new."""
    while name in taken:
        name += "_"
    return name


def cpp_namespace(library: str) -> str:
    return library.replace(".", "::")


def package_folder(library: str) -> PurePosixPath:
    """Where the package lies, from the folder that is on the path."""
    return PurePosixPath(*library.split("."))
