"""Writes what a release promises to keep, to `tests/released/VERSION`. Run it for each release."""

import inspect
import json
import pickle
import shutil
from collections.abc import Iterable, Iterator
from dataclasses import fields
from importlib.metadata import version
from pathlib import Path
from typing import Any, get_args

import click
import yaml

import opsmith
import opsmith.info
import opsmith_gen
from opsmith_gen.cli import main
from opsmith_gen.loader import keys
from opsmith_gen.loader.schema import parse_schema
from opsmith_gen.model import library
from opsmith_gen.typetable import ROWS
from opsmith_gen.typetable.dtypes import DTYPES, dtype_sets
from opsmith_gen.typetable.kinds import KINDS
from opsmith_gen.verify.findings import Fault, Finding, Result

ROOT = Path(__file__).parent.parent
SUBMODULES = (opsmith.autograd, opsmith.backends, opsmith.cuda, opsmith.info, opsmith.utils)
MODULES = (opsmith, *SUBMODULES, opsmith_gen)
RUNTIME_FILES = sorted(ROOT.glob("runtime/ops/*.yaml"))
# Python calls these by position, so only their presence is promised.
PROTOCOLS = ("__call__", "__enter__", "__exit__", "__eq__", "__hash__")


def declarations() -> Iterator[str]:
    """The runtime's, with one line for each entry and without their docs."""
    files = [yaml.safe_load(path.read_bytes()) for path in RUNTIME_FILES]
    entries = [entry | {"doc": "."} for file in files for entry in file["ops"]]
    constants = {
        name: constant | {"doc": "."}
        for file in files
        for name, constant in file.get("constants", {}).items()
    }
    names = {a.name for entry in entries for a in parse_schema(entry["func"]).arguments}
    yield "library: opsmith"
    yield f"args: {json.dumps(dict.fromkeys(sorted(names), '.'))}"
    yield f"constants: {json.dumps(constants)}"
    yield "ops:"
    yield from (f"- {json.dumps(entry)}" for entry in entries)


def hand_written() -> dict[str, list[str]]:
    """Each public name that `declarations` does not hold, with its parameters if it has any."""
    found: dict[str, list[str]] = {name: [] for name in (*_flags(), *_language())}
    for module in MODULES:
        for name in vars(module)["__all__"]:
            value = getattr(module, name)
            if value is not opsmith.Tensor and not inspect.isbuiltin(value):
                found |= _described(f"{module.__name__}.{name}", value)
    # `opsmith diff` gives both of its sides today's standard members, so it cannot hold those.
    for name in _standard_members():
        found |= _described(f"opsmith.Tensor.{name}", getattr(opsmith.Tensor, name))
    return dict(sorted(found.items()))


def _described(path: str, value: Any) -> dict[str, list[str]]:
    found: dict[str, list[str]] = {path: []}
    is_ours = _is_ours(value) or _is_ours(inspect.getattr_static(type(value), "__call__", None))
    if (is_ours and not inspect.isclass(value)) or getattr(
        value, "__objclass__", None
    ) is opsmith.Tensor:
        parameters = inspect.signature(value).parameters.values() if callable(value) else ()
        found[path] = [
            f"{p.name} {p.kind.name}{'' if p.default is p.empty else f'={p.default!r}'}"
            for p in parameters
        ]
    if inspect.isclass(value) and not issubclass(value, Exception):
        # `dir` of an enumeration leaves out its properties.
        for name in {*dir(value), *(name for name in vars(value) if not name.startswith("_"))}:
            member = getattr(value, name, None)
            is_constructor = name == "__init__" or (name == "__new__" and _is_ours(member))
            if is_constructor or not name.startswith("_"):
                found |= _described(f"{path}.{name}", member)
            elif name in PROTOCOLS and member is not getattr(object, name, None):
                found[f"{path}.{name}"] = []
    return found


def _is_ours(member: object) -> bool:
    return inspect.isfunction(member) and member.__module__.startswith("opsmith")


def _standard_members() -> set[str]:
    """Those that the runtime has not replaced."""

    def names(*paths: Path) -> set[str]:
        files = (yaml.safe_load(path.read_bytes()) for path in paths)
        return {parse_schema(entry["func"]).name for file in files for entry in file["ops"]}

    return names(ROOT / "codegen/opsmith_gen/loader/tensor.yaml") - names(*RUNTIME_FILES)


def _flags() -> Iterator[str]:
    context = click.Context(main)
    commands = {f"opsmith {n}": main.get_command(context, n) for n in main.list_commands(context)}
    for name, command in {"opsmith": main, **commands}.items():
        for parameter in command.params if command else ():
            for flag in parameter.opts:
                yield f"{name} {flag}"
                yield from (f"{name} {flag} {c}" for c in getattr(parameter.type, "choices", ()))


def _language() -> Iterator[str]:
    """The words of a declaration file, and the keys of the report of `opsmith verify --json`."""
    vocabularies: dict[str, Iterable[str]] = {
        "file key": keys.FILE_KEYS,
        "entry key": keys.ENTRY_KEYS,
        "dispatch key": keys.DISPATCH_KEYS,
        "kind of array": KINDS,
        "variant": library.VARIANTS,
        "operator": library.BINARY_OPERATORS | library.COMPARISONS | library.UNARY_OPERATORS,
        "type": ROWS,
        "dtypes": [*dtype_sets(), *DTYPES],
        "verify's report": [field.name for field in fields(Result)],
        "verify's finding": [field.name for field in fields(Finding)],
        "verify's fault": get_args(Fault),
    }
    return (f"{what}: {word}" for what, words in vocabularies.items() for word in words)


def tensors() -> dict[str, opsmith.Tensor]:
    dense = opsmith.tensor([[0.0, 3.0], [2.0, 0.0], [0.0, 0.0], [0.0, 4.0]]).T
    found = {"strided": dense.clone().requires_grad_()}
    found["strided"].grad = dense * 2
    for layout in opsmith.layout:
        if layout is not opsmith.strided:
            blocksize = (1, 2) if layout in (opsmith.sparse_bsr, opsmith.sparse_bsc) else None
            found[layout.name] = dense.to_sparse(layout=layout, blocksize=blocksize)
    return found


def values() -> list[object]:
    """One of each small class."""
    constants = [opsmith.bfloat16, opsmith.sparse_csr, opsmith.channels_last]
    generator = opsmith.Generator().manual_seed(7)
    return [*constants, opsmith.Size([2, 3]), opsmith.device("cuda:1"), generator]


if __name__ == "__main__":
    folder = ROOT / "tests" / "released" / version("opsmith")
    if folder.exists():
        raise SystemExit(f"{folder} is a release already: raise the version, then `make runtime`")
    folder.mkdir(parents=True)
    (folder / "runtime.yaml").write_text("\n".join(declarations()) + "\n")
    lines = (f"{json.dumps(name)}: {json.dumps(value)}" for name, value in hand_written().items())
    (folder / "names.json").write_text("{\n" + ",\n".join(lines) + "\n}\n")
    for name, tensor in tensors().items():
        (folder / f"{name}.pickle").write_bytes(pickle.dumps(tensor, 5))
    (folder / "values.pickle").write_bytes(pickle.dumps(values(), 5))
    (folder / "include/opsmith").mkdir(parents=True)
    shutil.copy(ROOT / "csrc/include/opsmith/backend.h", folder / "include/opsmith")
