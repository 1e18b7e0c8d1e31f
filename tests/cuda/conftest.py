from pathlib import Path

import pytest

from support import ROOT, RUNTIME_FILES, cmake_build, opsmith


@pytest.fixture(scope="session")
def emulator():
    """The environment of a process whose two GPUs are emulated, and that can import `ongpu`."""
    generated = ROOT / "build" / "test-emulator-generated"
    assert opsmith("generate", *RUNTIME_FILES, "-o", generated).exit_code == 0
    source = Path(__file__).with_name("emulator")
    folder = cmake_build(source, "emulator", f"-Dgenerated={generated / 'csrc/opsmith'}")
    return {
        "OPSMITH_CUDA_LIBRARY": folder / "libopsmith_cuda.so",
        "PYTHONPATH": f"{folder / 'generated'}:{ROOT / 'tests'}",
    }
