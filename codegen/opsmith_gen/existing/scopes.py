"""Follows a name in a package's stubs to where it is defined."""

import ast
from collections.abc import Iterator, Mapping
from contextlib import suppress

_MOST_STEPS = 32


def statements(body: list[ast.stmt]) -> Iterator[ast.stmt]:
    """Those of a body, and of every branch within it."""
    for node in body:
        if isinstance(node, ast.If | ast.Try):
            yield from statements([*node.body, *node.orelse])
        else:
            yield node


def name_of(node: ast.stmt) -> str:
    """The name that a statement defines. Empty if none."""
    match node:
        case ast.FunctionDef(name) | ast.AsyncFunctionDef(name) | ast.ClassDef(name):
            return name
        case ast.Assign([ast.Name(name)]) | ast.AnnAssign(ast.Name(name)):
            return name
    target = getattr(node, "name", None)  # The statement `type`, which Python 3.11 lacks.
    return target.id if isinstance(target, ast.Name) else ""


class Scopes:
    """A thing's *home* is its dotted name in the module that defines it.

    Attributes:
        nodes: The first statement that defines each home, with its module.
        public: The shortest name of each home that is at the top of a module.
    """

    def __init__(self, trees: Mapping[str, tuple[ast.Module, bool]]) -> None:
        """`trees` has each module, and whether it is a package."""
        self.modules = set(trees)
        self.nodes: dict[str, tuple[ast.stmt, str]] = {}
        self._imports: dict[str, str] = {}
        self._names: dict[str, set[str]] = {module: set() for module in trees}
        self._lists: dict[str, list[str]] = {}
        stars = [
            (module, source)
            for module, (tree, is_package) in trees.items()
            for source in self._read(module, tree, is_package)
            if source in trees
        ]
        # One star may bring what another has brought.
        for module, source in stars * min(len(stars), 4):
            for name in set(self.exports(source)) - self._names[module]:
                self._names[module].add(name)
                self._imports[f"{module}.{name}"] = f"{source}.{name}"
        self.public: dict[str, str] = {}
        paths = [f"{module}.{name}" for module in trees for name in self.exports(module)]
        for path in sorted(paths, key=lambda each: ("._" in each, each.count("."), each)):
            home = self.follow(path)
            if home.rpartition(".")[2] == path.rpartition(".")[2]:
                self.public.setdefault(home, path)

    def names(self, module: str) -> set[str]:
        return self._names[module]

    def exports(self, module: str) -> list[str]:
        return self._lists.get(module) or [n for n in self._names[module] if not n.startswith("_")]

    def follow(self, dotted: str, steps: int = _MOST_STEPS) -> str:
        """The home of a dotted name, or its name in another package."""
        found, *rest = dotted.split(".")
        for part in rest:
            found = f"{found}.{part}"
            target = self._imports.get(found, found)
            if target != found and found not in self.nodes and steps:
                found = self.follow(target, steps - 1)
        return found

    def path(self, home: str) -> str:
        if home in self.public or home in self.modules or "." not in home:
            return self.public.get(home, home)
        owner, _, name = home.rpartition(".")
        return f"{self.path(owner)}.{name}"

    def _read(self, module: str, tree: ast.Module, is_package: bool) -> Iterator[str]:
        """Gives the modules from which it imports a star."""
        self._define(module, module, tree.body)
        for node in statements(tree.body):
            self._names[module] |= {name_of(node)} - {""}
            if name_of(node) == "__all__" and (value := getattr(node, "value", None)):
                with suppress(ValueError, TypeError):
                    self._lists[module] = list(map(str, ast.literal_eval(value)))
            imports = {}
            if isinstance(node, ast.Import):
                roots = ((a, a.name.partition(".")[0]) for a in node.names)
                imports = {a.asname or root: a.name if a.asname else root for a, root in roots}
            elif isinstance(node, ast.ImportFrom):
                parents = module.split(".")[: module.count(".") + 1 + is_package - node.level]
                source = ".".join(filter(None, [*(parents if node.level else ()), node.module]))
                imports = {a.asname or a.name: f"{source}.{a.name}" for a in node.names}
                if imports.pop("*", None):
                    yield source
            self._names[module] |= imports.keys()
            self._imports |= {f"{module}.{name}": target for name, target in imports.items()}

    def _define(self, owner: str, module: str, body: list[ast.stmt]) -> None:
        for node in statements(body):
            if name := name_of(node):
                self.nodes.setdefault(f"{owner}.{name}", (node, module))
                if isinstance(node, ast.ClassDef):
                    self._define(f"{owner}.{name}", module, node.body)
