"""Emits the Python package: its modules, and the stub of each."""

from typing import NamedTuple

from .. import modules, typetable
from ..model.declared import OwnType
from ..model.schema import Constant
from ..names import unused
from ..signatures.api import Api, Function, Parameter, ResultClass
from ..signatures.borrowed import Variable
from ..signatures.spelling import parameter_list
from ..signatures.typed import Overload, overloads
from .outline import outline
from .prose import TENSOR_SUMMARY, docstring_text, result_summary, type_text
from .render import render
from .scope import Scope, importable
from .small_classes import source_of_classes

_LINE_WIDTH = 100
_IGNORE_OVERRIDE = (
    "  # type: ignore[assignment]  # pyright: ignore[reportIncompatibleMethodOverride]"
)
_IGNORE_MISMATCH = "  # type: ignore[misc, unused-ignore]"


class _Definition(NamedTuple):
    decorators: list[str]
    name: str
    parameters: list[str]
    result: str
    doc: str
    comment: str = ""

    @property
    def is_long(self) -> bool:
        width = sum(len(part) + 2 for part in [self.name, self.result, *self.parameters])
        return width + 16 > _LINE_WIDTH


class _Class(NamedTuple):
    """`lines` are those of its body that no declared member gives."""

    name: str
    base: str
    doc: str
    lines: list[str]
    members: list[_Definition]
    decorator: str = ""


class _Field(NamedTuple):
    name: str
    annotation: str
    comment: str


class _Record(NamedTuple):
    name: str
    bases: str
    fields: list[_Field]
    doc: str


def emit(api: Api) -> dict[str, str]:
    files = {
        "py.typed": "",
        "__init__.py": render("package/init.py.j2", library=api.library),
    }
    if api.has_classes:
        files[f"{modules.TYPES}.py"] = source_of_classes(api.library)
    for module in ("", *api.submodules):
        stub = _Stub(api, module)
        stem = module or modules.OPS
        files[f"{stem}.py"] = render(
            "package/module.py.j2",
            api=api,
            module=module,
            exports=stub.exports,
            defined_in_python=stub.defined_in_python,
            outline=outline(api, module),
        )
        files[f"{stem}.pyi"] = stub.text()
    return files


class _Stub:
    def __init__(self, api: Api, module: str) -> None:
        self._api = api
        self._module = module
        self._functions = api.by_module[module]
        self._records = api.result_classes if not module else ()
        self._has_tensor = api.library.has_own_tensor and not module
        self._variables: dict[str, Variable] = {}
        self._may_overlap = False
        self._importable = importable()
        self._types = [each for each in api.library.types if each.declared.module == module]
        self._constants = [each for each in api.library.constants if each.module == module]
        constants = [each.name for each in self._constants]
        plain = [t.declared.name for t in self._types if t.declared.sort != "class"]
        self.defined_in_python = plain + [
            each.key + f" as {each.name}" * (each.name != each.key) for each in self._constants
        ]
        self.exports = [f.name for f in self._functions if not f.is_member]
        self.exports += [*(each.declared.name for each in self._types), *constants]
        declared = [f.name for f in self._functions] + [n for r in self._records for n in r.fields]
        declared += constants
        if not module:
            declared += [*api.submodules, *(api.constants.keys() & self._importable.keys())]
            self.exports += [*api.classes, *api.constants, *api.submodules]
            self.exports += [record.name for record in self._records]
            self.exports += ["Tensor"] if self._has_tensor else []
        self.exports.sort()
        self._scope = Scope(declared)

    def text(self) -> str:
        scope = self._scope
        functions = [d for f in self._functions if not f.is_member for d in self._definitions(f)]
        classes = [*(self._tensor() if self._has_tensor else []), *map(self._class, self._types)]
        constants = [
            (each.name, scope(f"Final[{each.annotation}]"), type_text(each))
            for each in self._constants
        ]
        records = [self._record(record) for record in self._records]
        body = render(
            "package/body.pyi.j2",
            api=self._api,
            is_root=not self._module,
            name=scope,
            uses=scope.used.__contains__,
            variables=sorted(self._variables.values()),
            private=scope.definitions(),
            records=records,
            classes=classes,
            constants=constants,
            functions=functions,
        )
        return render(
            "package/module.pyi.j2",
            api=self._api,
            is_root=not self._module,
            may_overlap=self._may_overlap,
            imports=self._imports(),
            exports=self.exports,
            body=body,
        )

    def _members(self, owner: str) -> list[_Definition]:
        return [each for f in self._api.members[owner] for each in self._definitions(f)]

    def _tensor(self) -> list[_Class]:
        name = self._scope
        # The slot has a name only from Python 3.12 on. stubtest lets an inherited one be absent.
        slot = f"def __buffer__(self, flags: {name('int')}, /) -> {name('memoryview')}: ..."
        base, doc = unused("_Buffer", set(self.exports)), "What `memoryview` takes."
        lines = [
            f"__array_priority__: {name('ClassVar[float]')}",
            f"def __hash__(self) -> {name('int')}: ...",
        ]
        members = self._members("Tensor")
        return [
            _Class(base, "", doc, [slot], [], name("type_check_only")),
            _Class("Tensor", base, TENSOR_SUMMARY, lines, members, name("disjoint_base")),
        ]

    def _class(self, own: OwnType) -> _Class:
        declared, name = own.declared, self._scope
        if declared.sort == "enum":
            lines = [f'{member} = "{word}"' for member, word in declared.members]
            return _Class(declared.name, name("Enum"), type_text(own), lines, [])
        members, lines = self._api.members[declared.name], []
        names = {function.name for function in members}
        if own.fields or ("__eq__" in names and "__hash__" not in names):
            lines.append(f"__hash__: {name('ClassVar[None]')}{_IGNORE_OVERRIDE}")
        if any(function.role == "operator" for function in members):
            lines.append(f"__array_ufunc__: {name('ClassVar[None]')}")
        if "__init__" not in names:
            lines.append(f"def __init__(self, no_constructor: {name('Never')}, /) -> None: ...")
        definitions = self._members(declared.name)
        if own.fields:
            # Given the names, pyright or ty would take each for a variable, and not for a property.
            lines.insert(0, f"__slots__: {name('ClassVar[Any]')}")
            return _Class(declared.name, "", type_text(own), lines, definitions)
        return _Class(declared.name, "", type_text(own), lines, definitions, name("disjoint_base"))

    def _imports(self) -> list[tuple[str, str, str]]:
        """The module, name and spelling of each import."""
        api = self._api
        results = (
            r for f in self._functions for s in f.signatures for r in s.operator.schema.returns
        )
        types = [*(r.type for r in results), *(t for record in self._records for t in record.types)]
        packages = {t.base.partition(".")[0] for t in types if typetable.is_package_class(t)}
        homes = {each.declared.name: each.declared.module for each in api.library.types}
        imports = []
        for name, spelling in self._scope.used.items():
            is_exported = name == "Tensor" or name in api.classes or name in api.result_names
            if name in self._importable:
                if self._importable[name] != "builtins" or spelling != name:
                    imports.append((self._importable[name], name, spelling))
            elif name in homes:
                if homes[name] != self._module or spelling != name:
                    imports.append((f".{homes[name] or modules.OPS}", name, spelling))
            elif name in packages:
                imports.append((".", name, spelling))
            elif is_exported and (self._module or spelling != name):
                imports.append(("._types" if name in api.classes else "._ops", name, spelling))
        return sorted(imports, key=lambda item: (item[0].startswith("."), item))

    def _definitions(self, function: Function) -> list[_Definition]:
        typed = overloads(function, self._api.library)
        is_equality = function.is_member and function.name in ("__eq__", "__ne__")
        self._may_overlap |= is_equality or len({each.result for each in typed}) > 1
        decorators = [self._scope("overload")] if len(typed) > 1 or is_equality else []
        if function.role == "property":
            decorators = [self._scope("property")]
        elif function.role == "static":
            decorators.append(self._scope("staticmethod"))
        definitions = [self._definition(function, each, decorators) for each in typed]
        if self._differs_from_plain_operator(function):
            definitions[0] = definitions[0]._replace(comment=_IGNORE_MISMATCH)
        if function.setter:
            (assignment,) = overloads(function.setter, self._api.library)
            setter = self._definition(function.setter, assignment, [f"{function.name}.setter"])
            definitions.append(setter._replace(doc=""))
        if is_equality:
            # Python compares by identity what both operands decline.
            parameters = ["self", f"other: {self._scope('object')}", "/"]
            result = self._scope("bool")
            definitions.append(_Definition(decorators, function.name, parameters, result, ""))
        return definitions

    def _differs_from_plain_operator(self, function: Function) -> bool:
        """Whether this is `+=` with other overloads than `+`, which mypy may object to."""
        if function.role != "operator" or not function.name.startswith("__i"):
            return False
        names = (function.name, function.name.replace("i", "", 1))
        both = [f for f in self._api.members[str(function.owner)] if f.name in names]
        return len({tuple(s.parameters[0].expected for s in f.signatures) for f in both}) > 1

    def _definition(
        self, function: Function, typed: Overload, decorators: list[str]
    ) -> _Definition:
        signature, scope = typed.signature, self._scope
        self._variables |= {variable.name: variable for variable in typed.variables}
        annotations = [scope(annotation) for annotation in typed.annotations]
        parts = parameter_list(
            signature, annotations, [self._default(p) for p in signature.parameters]
        )
        if signature.has_varargs:
            # `*size` alone would also allow no size at all.
            first = unused(f"{signature.parameters[0].name}_0", {p.name for p in signature.bound})
            parts = [f"{first}: {annotations[0]}", "/", *parts]
        if function.role not in ("function", "static"):
            parts = (
                ["self", *parts]
                if "/" in parts or function.role == "property"
                else ["self", "/", *parts]
            )
        if signature.operator.deprecated:
            warning = f"{scope('deprecated')}({signature.operator.deprecated!a})"
            decorators = [*decorators, warning]
        doc = docstring_text(signature)
        return _Definition(decorators, function.name, parts, scope(typed.result), doc)

    def _default(self, parameter: Parameter) -> str | None:
        default = parameter.argument.default
        if parameter.required or default is None:
            return None
        if isinstance(default.value, Constant):
            return self._scope(f"{self._api.constants[default.value.name]}.{default.value.name}")
        is_list_of_constants = parameter.type.row.members and default.value
        return "..." if is_list_of_constants or parameter.defaults_to_struct else parameter.default

    def _record(self, record: ResultClass) -> _Record:
        """Where arrays are borrowed, the type of each array in a named tuple is a parameter."""
        is_generic = self._api.library.borrows_arrays
        variables: list[str] = []
        fields = []
        for name, type_ in zip(record.fields, record.types, strict=True):
            tensor = "Tensor"
            if is_generic and type_.base == "Tensor":
                tensor = f"_T{len(variables)}_co"
                variables.append(tensor)
                self._variables[tensor] = Variable(tensor, "")
            annotation = self._scope(typetable.result_annotation(type_, tensor))
            fields.append(_Field(name, annotation, _IGNORE_OVERRIDE * hasattr(tuple, name)))
        bases = f"NamedTuple, Generic[{', '.join(variables)}]" if variables else "NamedTuple"
        return _Record(record.name, self._scope(bases), fields, result_summary(record, self._api))
