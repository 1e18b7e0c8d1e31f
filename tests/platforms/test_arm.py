"""Linux on Arm: cross-compiled, and run under qemu."""

import shutil

import pytest

from machines import cross_compile, foreign_packages, from_conda, from_debian
from support import FASTNORM, ROOT, run

COMPILER = "aarch64-linux-gnu-g++"
# These start another Python, for which the kernel would need to know qemu.
IN_OTHER_PROCESSES = "not instruction_set and not fork and not takes_memory"


@pytest.fixture(scope="module")
def prefix():
    from_debian(COMPILER, "g++-aarch64-linux-gnu")
    from_debian("qemu-aarch64", "qemu-user")
    return from_conda("arm", "python=3.12", platform="linux-aarch64")


@pytest.fixture(scope="module")
def packages():
    tags = ["manylinux_2_28_aarch64", "manylinux2014_aarch64"]
    wanted = [
        "numpy",
        "pytest",
        "hypothesis",
        "click",
        "scipy-openblas32",
        "typing-extensions",
        "sympy",
    ]
    return foreign_packages("arm", tags, *wanted, alone=["torch==2.9.1"])


def under_qemu(prefix, path, *arguments):
    env = {"QEMU_LD_PREFIX": "/usr/aarch64-linux-gnu", "PYTHONPATH": ":".join(map(str, path))}
    # On qemu 7.2's default processor OpenBLAS takes its kernels for SME, and multiplies wrongly.
    env["QEMU_CPU"] = "neoverse-n1"
    command = [
        "qemu-aarch64",
        prefix / "bin/python",
        "-m",
        "pytest",
        "-q",
        "-p",
        "no:cacheprovider",
    ]
    printed = run(*command, *arguments, cwd=ROOT, env=env).stdout
    print(printed)
    return printed


def test_fastnorm_passes_its_tests(prefix, packages):
    site = cross_compile(FASTNORM, "arm-fastnorm", "Linux", COMPILER, prefix, "-DOPSMITH_ABI3=ON")
    assert " passed" in under_qemu(prefix, [site, packages], "-c", "/dev/null", FASTNORM / "tests")


def test_the_runtime_passes_the_tests_of_its_vector_code(prefix, packages):
    site = cross_compile(ROOT, "arm-runtime", "Linux", COMPILER, prefix)
    shutil.copytree(ROOT / "runtime/opsmith", site / "opsmith", dirs_exist_ok=True)
    shutil.copytree(
        packages / "scipy_openblas32/lib", site / "opsmith/openblas", dirs_exist_ok=True
    )
    names = ["vector_maths", "elementwise", "reductions", "products"]
    files = [f"tests/runtime/test_{name}.py" for name in names]
    path = [site, packages, ROOT / "codegen"]
    assert " passed" in under_qemu(prefix, path, "-k", IN_OTHER_PROCESSES, *files)
