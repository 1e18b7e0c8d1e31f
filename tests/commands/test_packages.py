"""A project with a dotted name that links other libraries: in place, as a wheel, and moved."""

import os
import shutil
import sys
import zipfile
from importlib.machinery import EXTENSION_SUFFIXES

import pytest

from support import edit, opsmith, run

LINKED = """
add_library(near SHARED near/near.cpp)
set_target_properties(near PROPERTIES SOVERSION 1)
target_include_directories(near PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/near>)
get_filename_component(outside .. ABSOLUTE)
target_link_libraries(acme.kern PRIVATE near ${outside}/libfar.so ${outside}/libcuda.so.1)
"""
ENTRY = """\
  - func: parts(Tensor x) -> (Size size, int total)
    doc: "Measure.\\n\\nArgs:\\n  x: Any."
"""
KERNEL = """
#include <near.h>
#include "kernels.h"
int far(), cuda();
std::tuple<opsmith::Shape, std::int64_t> acme::kern::parts(const opsmith::Tensor& x) {
  return {x.shape(), near() + far() + cuda()};
}
"""
USE = "import acme.kern, numpy; print(acme.kern.parts(numpy.ones(2)).total)"


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    root = tmp_path_factory.mktemp("packages") / "acme.kern"
    assert opsmith("init", root).exit_code == 0
    for file, value in [("libfar.so", 20), ("libcuda.so.1", 300)]:
        source = root.with_name("library.cpp")
        source.write_text(f"int {file[3:].partition('.')[0]}() {{ return {value}; }}")
        run("c++", "-shared", "-fPIC", f"-Wl,-soname,{file}", source, "-o", root.with_name(file))
    (root / "near").mkdir()
    for name, text in {
        "CMakeLists.txt": LINKED,
        "ops.yaml": ENTRY,
        "kernels/parts.cpp": KERNEL,
        "near/near.h": "int near();\n",
        "near/value.h": "constexpr int value = 1;\n",
        "near/near.cpp": '#include "value.h"\nint near() { return value; }\n',
    }.items():
        with (root / name).open("a") as file:
            file.write(text)
    return root


def command(folder, *arguments, check=True):
    """As outside a virtual environment, so that none is changed, and without torch, for speed."""
    program = """if True:
        import sys
        from opsmith_gen.cli import main
        sys.base_prefix, sys.modules["torch"] = sys.prefix, None
        main()
    """
    return run(sys.executable, "-c", program, *arguments, cwd=folder, check=check)


def use(folder, program=USE, **env):
    return run(sys.executable, "-c", program, env={"PYTHONPATH": folder} | env)


def test_an_import_warns_of_each_edit_until_the_next_build(project):
    source = project / "src"
    (source / f"acme/kern/_C{EXTENSION_SUFFIXES[0]}").touch()
    shutil.rmtree(project / "build", ignore_errors=True)
    assert f"add {source} to PYTHONPATH" in command(project, "build").stdout
    assert [path.name for path in source.glob("acme/kern/_C.*")] == ["_C.abi3.so"]
    for name in ("ops.yaml", "CMakeLists.txt", "kernels/parts.cpp", "near/near.h", "near/value.h"):
        text = (project / name).read_text()
        (project / name).write_text(f"{text}\n")
        assert f"acme.kern was compiled before {project / name} changed" in use(source).stderr
        (project / name).write_text(text)
    assert use(source).stderr == ""
    edit(project / "near/value.h", "1", "2")
    command(project, "build")
    done = use(source)
    assert (done.stdout, done.stderr) == ("322\n", "")
    edit(project / "near/value.h", "2", "1")


def test_verify_and_docs_know_the_dotted_name(project):
    for arguments in (["build"], ["verify", "--path", "src"], ["docs"]):
        command(project, *arguments)
    assert "acme.kern.leaky_relu" in (project / "build/html/searchindex.js").read_text()


def test_the_wheel_bundles_all_but_the_driver_and_works_under_another_package(project, tmp_path):
    command(project, "build", "--wheel", "-o", tmp_path / "dist")
    (wheel,) = tmp_path.glob("dist/*")
    assert wheel.name.startswith("acme_kern-0.1.0-cp311-abi3-manylinux_")
    with zipfile.ZipFile(wheel) as archive:
        archive.extractall(tmp_path / "vendor/inner")
        assert not [name for name in archive.namelist() if "cuda" in name]
        assert os.fsencode(project.parent) not in archive.read("acme/kern/_C.abi3.so")
    shutil.copy(project.with_name("libcuda.so.1"), tmp_path)
    program = """if True:
        import numpy, vendor.inner.acme.kern as kern
        from pickle import dumps, loads
        print(loads(dumps(loads(dumps(kern.parts))(numpy.ones(2)))))
    """
    done = use(tmp_path, program, LD_LIBRARY_PATH=tmp_path)
    assert done.stdout == "PartsResult(size=vendor.inner.acme.kern.Size([2]), total=321)\n"


@pytest.mark.parametrize(
    ("arrays", "source", "cause"),
    [
        ("own", "", "a Tensor class of its own"),
        ("numpy", "#include <opsmith/pybind11.h>", "has pybind11 code"),
    ],
)
def test_asking_for_abi3_where_it_cannot_be_is_an_error(tmp_path, arrays, source, cause):
    (tmp_path / "ops.yaml").write_text(f"library: lib\narrays: [{arrays}]\nops: []")
    (tmp_path / "code.cpp").write_text(source)
    done = command(tmp_path, "build", "ops.yaml", "code.cpp", "--abi3", "-o", "out", check=False)
    assert done.returncode == 1
    assert "cannot be built for abi3" in done.stderr
    assert cause in done.stderr
