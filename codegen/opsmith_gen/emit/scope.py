"""The names that a stub uses: where each comes from, and how the stub spells it."""

import re
from collections.abc import Iterable

from ..names import unused
from ..typetable import ROWS
from ..typetable.kinds import KINDS

_COMMON_IMPORTS = {
    **dict.fromkeys(["bool", "complex", "float", "int", "list", "memoryview"], "builtins"),
    **dict.fromkeys(["object", "property", "staticmethod", "str", "tuple", "type"], "builtins"),
    **dict.fromkeys(["Any", "ClassVar", "Final", "Generic", "Literal", "NamedTuple"], "typing"),
    **dict.fromkeys(["Never", "Protocol", "Self", "TypeAlias", "TypeVar", "overload"], "typing"),
    "Sequence": "collections.abc",
    "Enum": "enum",
    "ModuleType": "types",
    "type_check_only": "typing",
    **dict.fromkeys(["deprecated", "disjoint_base"], "typing_extensions"),
    "np": "numpy",
    "NDArray": "numpy.typing",
}
_NAME = re.compile(r"""'(?:\\.|[^'\\])*'|"(?:\\.|[^"\\])*"|(?<![\w.])[A-Za-z_]\w*""")
_IN_BRACES = re.compile(r"\{(.*?)\}")


def importable() -> dict[str, str]:
    """The module of each name that a stub may import. A builtin is imported only if hidden."""
    of_rows = {name: module for row in ROWS.values() for name, module in row.imports.items()}
    return _COMMON_IMPORTS | of_rows


class Scope:
    """Spells the names that a stub uses, so that no operator or field of the same name hides one.

    Attributes:
        used: The spelling of each name that was asked for.
    """

    def __init__(self, declared: Iterable[str]) -> None:
        self._declared = set(declared)
        self._spelt: dict[str, str] = {}
        self.used: dict[str, str] = {}

    def __call__(self, source: str) -> str:
        if source not in self._spelt:
            self._spelt[source] = _NAME.sub(self._spell, source)
        return self._spelt[source]

    def _spell(self, match: re.Match[str]) -> str:
        name = match[0]
        if name[0] in "'\"" or name in ("None", "True", "False"):
            return name
        if name not in self.used:
            hidden = name in self._declared
            self.used[name] = unused(f"_{name.lstrip('_')}", self._declared) if hidden else name
        return self.used[name]

    def definitions(self) -> list[str]:
        """The source of each private name of the tables that is used, if only by another."""
        known = [*(k.protocol for k in KINDS.values()), *(r.definition for r in ROWS.values())]
        sources = dict(filter(None, known))
        spelt: dict[str, str] = {}
        while pending := [name for name in sources if name in self.used and name not in spelt]:
            for name in pending:
                spelt[name] = _IN_BRACES.sub(lambda match: self(match[1]), sources[name])
        return [spelt[name] for name in sources if name in spelt]
