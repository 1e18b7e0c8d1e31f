"""`opsmith_gen.load`."""

import pickle
import sys
from importlib import import_module

import numpy as np
import pytest
import torch

from opsmith_gen import BuildError, load
from support import NO_COMPILER, run

OPS = """
library: acme.kern
arrays: [numpy, torch]
ops:
  - func: shift(Tensor x) -> (Tensor sum, Tensor same)
    dtypes: [float32, float64]
    result: [like(x), like(x)]
    derivatives: {x: grad.sum + grad.same}
    doc: "Add a number.\\n\\nArgs:\\n  x: Any."
  - {func: "kind() -> ScalarType", doc: Name a dtype.}
"""
KERNEL = """
opsmith::DType acme::kern::kind() { return opsmith::DType::Float64; }
template <class T>
void acme::kern::shift(opsmith::View<const T> x, opsmith::View<T> sum, opsmith::View<T> same) {
  opsmith::elementwise([](T value) { return value + STEP; }, sum, x);
  opsmith::elementwise([](T value) { return value; }, same, x);
}
namespace acme::kern { OPSMITH_INSTANTIATE(shift); }
"""


@pytest.fixture(scope="module", autouse=True)
def cache(tmp_path_factory):
    folder = tmp_path_factory.mktemp("a $cache")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("OPSMITH_CACHE_DIR", str(folder))
        yield folder


def adding(step):
    return load(OPS, KERNEL.replace("STEP", str(step)))


def step_of(library):
    return library.shift(np.zeros(1)).sum[0]


def test_changed_text_gives_a_new_module_and_the_old_one_goes_on():
    one, two = adding(1), adding(2)
    assert (step_of(one), step_of(two)) == (1, 2)
    assert adding(1) is one


def test_two_versions_each_have_their_classes_gradients_and_torch_operators():
    for step in (1, 2):
        library = adding(step)
        assert pickle.loads(pickle.dumps(library.kind())) is library.float64
        x = torch.zeros(1, dtype=torch.float64, requires_grad=True)
        assert torch.autograd.grad(sum(library.shift(x)), x)[0].item() == 2
        import_module(f"{library.__name__}.torch")
        assert getattr(torch.ops, library.__name__.replace(".", "_")).shift(x)[0].item() == step


def test_another_process_finds_the_build_and_imports_none_of_the_generator():
    adding(1)
    program = """if True:
        import sys, numpy, opsmith_gen
        print(opsmith_gen.load(*sys.argv[1:]).shift(numpy.zeros(1)).sum, "yaml" in sys.modules)
    """
    done = run(sys.executable, "-c", program, OPS, KERNEL.replace("STEP", "1"))
    assert done.stdout == "[1.] False\n"


def test_files_and_their_headers_count_by_content_and_not_by_time(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "ops.yaml").write_text(OPS)
    (tmp_path / "kernel.cpp").write_text(f'#include "kernels.h"\n#include "near.h"\n{KERNEL}')
    (tmp_path / "near.h").write_text("#include <far.h>\n")
    (tmp_path / "include").mkdir()
    # Written before any build, so that each is older than the objects of the one before.
    for step in (3, 4):
        (tmp_path / f"{step}.h").write_text(f"#define STEP {step} * sizeof TEXT\n")
    options = {"include_dirs": "include", "compile_flags": ['-DTEXT="a $<b> \\"${c}"']}
    for step in (3, 4):
        (tmp_path / f"{step}.h").replace(tmp_path / "include/far.h")
        library = load("ops.yaml", tmp_path / "kernel.cpp", **options)
        assert step_of(library) == step * len('a $<b> "${c}\0')


def test_a_compilers_error_is_an_exception_that_shows_it():
    with pytest.raises(BuildError, match=r"(?s)source_1\.cpp:5:\d+: error: .*return value \+ typo"):
        adding("typo")
    with pytest.raises(BuildError, match=r"undefined .*acme::kern::kind"):
        load(OPS, KERNEL.replace("STEP", "1").split("\n", 2)[2])


def test_a_wrong_declaration_or_path_is_named_before_any_compiler_runs(monkeypatch):
    for name, value in NO_COMPILER.items():
        monkeypatch.setenv(name, value)
    with pytest.raises(BuildError, match=r"(?s)ops_1\.yaml:5:17: error: .*did you mean `Tensor`"):
        load(OPS.replace("Tensor x", "Tensr x"))
    with pytest.raises(FileNotFoundError, match=r"absent\.cpp"):
        load(OPS, "absent.cpp")
    with pytest.raises(TypeError, match="as lists"):
        load(OPS, compile_flags="-O3")
