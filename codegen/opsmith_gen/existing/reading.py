"""From the files of a package to its interface."""

import ast
from collections.abc import Iterator
from pathlib import PurePosixPath

from .files import parse
from .hints import Reader
from .model import CLASS, Class, Constant, Definition, Hint, Interface, Overload, Parameter, Role
from .scopes import Scopes, name_of, statements


def read(name: str, files: dict[str, str]) -> Interface:
    """Only what a stub defines counts. A module without one may give that a shorter name."""
    interface = Interface(name, {})
    trees, stubbed = {}, []
    for file in sorted(files, key=lambda each: each.endswith(".pyi")):
        path = PurePosixPath(file).with_suffix("")
        module = ".".join(path.parts).removesuffix(".__init__")
        if not all(map(str.isidentifier, module.split("."))):
            continue
        tree, interface.files[file], flaws = parse(file, files[file])
        trees[module] = tree, path.name == "__init__"
        if f"{module}.".startswith(f"{name}."):
            interface.docs.append(ast.get_docstring(tree) or "")
            if file.endswith(".pyi"):
                stubbed.append(module)
                interface.flaws += flaws
    scopes = Scopes(trees)
    for module in stubbed:
        interface.modules[module] = scopes.names(module)
        _read_body(interface, scopes, module, module, trees[module][0].body)
    for class_ in interface.classes.values():
        # The list grows as it is read.
        for base in class_.bases:
            inherited = interface.classes[base].bases if base in interface.classes else ()
            class_.bases += [each for each in inherited if each not in class_.bases]
    return interface


def _read_body(
    interface: Interface, scopes: Scopes, module: str, home: str, body: list[ast.stmt]
) -> None:
    reader, in_class = Reader(scopes, module, home), home != module
    found: dict[str, Definition] = {}
    for node in statements(body):
        name = name_of(node)
        is_special = in_class and name.startswith("__") and name.endswith("__")
        is_exported = f"{home}.{name}" in scopes.public
        is_private = name.startswith("_") and not (is_special or is_exported)
        owner = scopes.path(f"{home}.{name}").rpartition(".")[0]
        # A private class may be the base of a public one.
        if isinstance(node, ast.ClassDef) and not _is_only_a_type(node):
            class_ = _class(node, f"{owner}.{name}", module, reader)
            interface.classes[class_.path] = class_
            if not class_.members:
                _read_body(interface, scopes, module, f"{home}.{name}", node.body)
        elif is_private:
            continue
        elif isinstance(node, ast.FunctionDef):
            _add_function(found, node, owner, reader, in_class)
        elif isinstance(node, ast.AnnAssign) and not is_special:
            hint = reader.read(node.annotation)
            if hint.name in ("object", "TypeAlias"):
                continue  # The first is also what is left of a definition that is not Python.
            if not in_class:
                source = ast.unparse(node.value) if node.value else "..."
                interface.constants.append(Constant(f"{owner}.{name}", hint, source))
            elif not _is_shared(node):
                found[name] = Definition(owner, name, "property", [Overload((), hint)], hint)
    interface.definitions += found.values()


def _is_shared(node: ast.AnnAssign) -> bool:
    return "ClassVar" in ast.unparse(node.annotation)


def _is_only_a_type(node: ast.ClassDef) -> bool:
    words = " ".join(map(ast.unparse, [*node.bases, *node.decorator_list]))
    return any(word in words for word in ("Protocol", "TypedDict", "type_check_only"))


def _class(node: ast.ClassDef, path: str, module: str, reader: Reader) -> Class:
    bases = [reader.read(base) for base in node.bases]
    body = list(statements(node.body))
    names = set(map(name_of, body)) - {""}
    values = [each for each in body if isinstance(each, ast.Assign | ast.AnnAssign)]
    is_enum = any(base.name.startswith("enum.") for base in bases) or "__members__" in names
    members = [name_of(each) for each in values if is_enum]
    members = [name for name in members if name[:1] not in "_" and name not in ("name", "value")]
    own = [base.path for base in bases if base.name == CLASS]
    is_open = "__getattr__" in names or len(own) < len(bases)
    return Class(path, module, ast.get_docstring(node) or "", own, names, members, is_open)


def _add_function(
    found: dict[str, Definition], node: ast.FunctionDef, owner: str, reader: Reader, in_class: bool
) -> None:
    marks = {ast.unparse(each).rpartition(".")[2] for each in node.decorator_list}
    role: Role = "method" if in_class else "function"
    if in_class and node.name == "__init__":
        role = "constructor"
    elif marks & {"staticmethod", "classmethod"}:
        role = "static"
    elif marks & {"property", "cached_property"}:
        role = "property"
    parameters = tuple(_parameters(node.args, reader))[in_class and "staticmethod" not in marks :]
    if "setter" in marks and node.name in found and parameters:
        found[node.name].setter = parameters[0].hint
    elif not marks & {"setter", "deleter"}:
        result = Hint("None") if role == "constructor" else reader.read(node.returns)
        definition = found.setdefault(node.name, Definition(owner, node.name, role, []))
        definition.overloads.append(Overload(parameters, result, ast.get_docstring(node) or ""))


def _parameters(arguments: ast.arguments, reader: Reader) -> Iterator[Parameter]:
    placed = [(each, "POSITIONAL_ONLY") for each in arguments.posonlyargs]
    placed += [(each, "POSITIONAL_OR_KEYWORD") for each in arguments.args]
    defaults = [*[None] * (len(placed) - len(arguments.defaults)), *arguments.defaults]
    rows = [(*each, default) for each, default in zip(placed, defaults, strict=True)]
    rows += [(arguments.vararg, "VAR_POSITIONAL", None)] if arguments.vararg else []
    keywords = zip(arguments.kwonlyargs, arguments.kw_defaults, strict=True)
    rows += [(each, "KEYWORD_ONLY", default) for each, default in keywords]
    rows += [(arguments.kwarg, "VAR_KEYWORD", None)] if arguments.kwarg else []
    for argument, kind, default in rows:
        source = ast.unparse(default) if default else None
        yield Parameter(argument.arg, kind, reader.read(argument.annotation), source)
