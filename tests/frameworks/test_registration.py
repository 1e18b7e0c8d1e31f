"""Every declaration that `check` passes is registered with torch, and passes its `opcheck`."""

import json
import os
import random
import re
import sys
from importlib import import_module

import pytest
import torch

from declarations import NAMES, TYPES
from support import LIBRARIES, build_and_import, opsmith, run

pytestmark = pytest.mark.filterwarnings("ignore::DeprecationWarning", "ignore::FutureWarning")

# These need an own Tensor, or have no type in torch's schemas.
LEFT_OUT = ("Generator?",)
DEFAULTS = {type_: each for type_, each in TYPES.items() if type_ not in LEFT_OUT} | {
    "int[]?": ["[0]"],
    "int[2]?": ["1"],
    "Tensor[]": ["[]"],
}
REQUIRED = {
    **dict.fromkeys(["Tensor", "Tensor(a!)"], "torch.ones(2)"),
    "Tensor?[]": "[None, torch.ones(2)]",
    "str[]": "['a']",
    "Size": "drawn_torch.Size([1, 2])",
}
AWKWARD = ["name", "f.op", "g.default", "h.overloads", "load_library", "taken"]


def draw(chooser, name):
    """An entry, and the source of the arguments that its call needs."""
    parts, given, writes = ["Tensor first"], ["torch.ones(2)"], False
    types = sorted(chooser.choices(list(DEFAULTS), k=3), key=lambda type_: bool(DEFAULTS[type_]))
    parameters = chooser.sample([*NAMES[1:], "mode", "ctx"], 3)
    if name.startswith("w"):
        types[0], parameters = "Tensor(a!)", ["x", *chooser.sample(["mode", "ctx", "dim"], 2)]
    star = chooser.randrange(5)
    for index, (type_, parameter) in enumerate(zip(types, parameters, strict=True)):
        writes |= "!" in type_
        default = f"={chooser.choice(DEFAULTS[type_])}" if DEFAULTS[type_] else ""
        parts += ["*"] * (index == star) + [
            f"{type_.replace('a!', f'a{index}!')} {parameter}{default}"
        ]
        keyword = f"{parameter}{'_' * (parameter == 'from')}=" * (index >= star)
        given += [] if default else [keyword + REQUIRED[type_]]
    schema = f"{name}({', '.join(parts)}) -> Tensor"
    entry = {"func": schema, "result": "like(first, fill=2)", "doc": "."}
    return entry, ", ".join(given), writes


CHOOSER = random.Random(int(os.environ.get("OPSMITH_FUZZ", "1")))
DRAWN = {n: draw(CHOOSER, n) for n in [*AWKWARD, *(f"{'fw'[i % 4 == 0]}{i}" for i in range(40))]}


@pytest.fixture(scope="module")
def drawn():
    folder = LIBRARIES / "drawn_torch-sources"
    folder.mkdir(parents=True, exist_ok=True)
    args = dict.fromkeys(["first", "mode", "ctx", *NAMES], ".")
    content = {"arrays": ["torch"], "args": args, "ops": [each[0] for each in DRAWN.values()]}
    (folder / "ops.yaml").write_text(json.dumps({"library": "drawn_torch", **content}))
    assert opsmith("generate", folder / "ops.yaml", "-o", LIBRARIES).exit_code == 0
    header = (LIBRARIES / "csrc/drawn_torch/kernels.h").read_text()
    kernels = "".join(
        f"{each} {{}}\n" for each in re.findall(r"^(void \w+\([^;]*\));", header, re.M)
    )
    text = f'#include "kernels.h"\nnamespace drawn_torch {{\n{kernels}}}\n'
    if not (source := folder / "kernels.cpp").exists() or source.read_text() != text:
        source.write_text(text)
    package = build_and_import("drawn_torch", folder / "ops.yaml", source, "--abi3")
    torch.library.define("drawn_torch::taken", "() -> ()")
    import_module("drawn_torch.torch")
    return package


class Checking(torch.overrides.TorchFunctionMode):
    """Notes each call of one of the library's operators."""

    def __init__(self):
        self.calls = []

    def __torch_function__(self, function, types, args=(), kwargs=None):
        if getattr(function, "namespace", "") == "drawn_torch":
            self.calls.append((function, args, kwargs))
        return function(*args, **kwargs or {})


@pytest.mark.parametrize("name", [name for name in DRAWN if name != "taken"])
def test_a_drawn_declaration_passes_opcheck(drawn, name):
    _, arguments, writes = DRAWN[name]
    names = {"torch": torch, "drawn_torch": drawn}
    call = eval(f"lambda: drawn_torch.{name.partition('.')[0]}({arguments})", names)
    with Checking() as mode:
        assert call().tolist() == [2, 2]
    ((op, args, kwargs),) = mode.calls
    torch.library.opcheck(op, args, kwargs)
    assert any(each.alias_info for each in op._schema.arguments) == writes


def test_an_operator_that_torch_refuses_runs_and_names_the_cause_to_a_tracer(drawn):
    names = {"torch": torch, "drawn_torch": drawn}
    call = eval(f"lambda: drawn_torch.taken({DRAWN['taken'][1]})", names)
    assert call().tolist() == [2, 2]
    with pytest.raises(RuntimeError, match=r"torch has refused to register it: .*taken"):
        torch.fx.experimental.proxy_tensor.make_fx(call)()


def test_an_older_torch_is_refused_by_name(fastnorm):
    older = "import torch; torch.__version__ = type(torch.__version__)('2.5.1')"
    done = run(sys.executable, "-c", f"{older}; import fastnorm.torch", cwd=LIBRARIES, check=False)
    assert "needs torch 2.6 or later, not 2.5.1" in done.stderr


def test_a_numpy_user_imports_no_framework(fastnorm):
    program = "import fastnorm, numpy, sys; fastnorm.rms_norm(numpy.ones(1)); print(*sys.modules)"
    imported = run(sys.executable, "-c", program, cwd=LIBRARIES).stdout.split()
    assert not {"torch", "jax", "cupy", "dask", "fastnorm._calls"} & set(imported)
