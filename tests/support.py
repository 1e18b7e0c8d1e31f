"""What tests in several folders need: the command, built libraries and the type checkers."""

import fcntl
import importlib
import json
import os
import re
import subprocess
import sys
from collections.abc import Sequence
from contextlib import contextmanager
from importlib.util import find_spec
from pathlib import Path

from click.testing import CliRunner

from opsmith_gen.cli import main

ROOT = Path(__file__).parent.parent
FASTNORM = ROOT / "examples" / "fastnorm"
RUNTIME_FILES = tuple(sorted(ROOT.glob("runtime/ops/*.yaml")))
PYTORCH_FILE = (
    Path(find_spec("torchgen").origin).parent / "packaged/ATen/native/native_functions.yaml"
)

# Libraries that tests share are built here, so that a second run compiles only what changed.
LIBRARIES = ROOT / "build" / "test-libraries"

# An environment in which any attempt to compile fails.
NO_COMPILER = {"CC": "false", "CXX": "false"}


class Meddler(Sequence):
    """Two zeros. Reading them runs `action`."""

    def __init__(self, action):
        self.action = action

    def __len__(self):
        return 2

    def __getitem__(self, index):
        self.action()
        return [0, 0][index]


def opsmith(*arguments):
    """Run the command in this process. An exception that escapes it fails the test."""
    return CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)


def run(*command, cwd=None, env=None, check=True):
    environment = os.environ | {key: str(value) for key, value in (env or {}).items()}
    done = subprocess.run(
        list(map(str, command)), cwd=cwd, env=environment, capture_output=True, text=True
    )
    assert not check or done.returncode == 0, done.stdout + done.stderr
    return done


def resident_bytes():
    return int(Path("/proc/self/statm").read_text().split()[1]) * os.sysconf("SC_PAGE_SIZE")


def contents(folder):
    """The bytes of each file below a folder, by its path from there."""
    files = (path for path in folder.rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}


def edit(path, old, new):
    text = path.read_text()
    assert old in text, f"{path} lacks {old!r}"
    path.write_text(text.replace(old, new))


def build(name, *files):
    """Build a library from declaration and C++ files into LIBRARIES."""
    run(sys.executable, "-m", "opsmith_gen", "build", *files, "-o", LIBRARIES, "--name", name)


def build_and_import(name, *files):
    build(name, *files)
    if str(LIBRARIES) not in sys.path:
        sys.path.insert(0, str(LIBRARIES))
    importlib.invalidate_caches()
    return importlib.import_module(name)


@contextmanager
def _alone_in(folder):
    """Keep pytest's other workers out of a folder. `opsmith build` has its own lock."""
    folder.parent.mkdir(parents=True, exist_ok=True)
    with folder.with_suffix(".lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        yield


def cmake_build(source, name, *options):
    """Configure and build a CMake project into build/test-NAME, which is kept between runs."""
    folder, tools = ROOT / "build" / f"test-{name}", Path(sys.executable).parent
    options += (f"-DCMAKE_MAKE_PROGRAM={tools / 'ninja'}", f"-DPython_EXECUTABLE={sys.executable}")
    options += (f"-DOpsmith_DIR={ROOT / 'codegen/opsmith_gen/cmake'}", "-DCMAKE_BUILD_TYPE=Release")
    with _alone_in(folder):
        run(tools / "cmake", "-S", source, "-B", folder, "-G", "Ninja", *options)
        run(tools / "cmake", "--build", folder)
    return folder


def run_tests(*arguments, env):
    """Run pytest in a process of its own, and give each test's outcome by its name."""
    done = run(
        sys.executable,
        "-m",
        "pytest",
        "-v",
        "-p",
        "no:cacheprovider",
        *arguments,
        env=env,
        cwd=ROOT,
    )
    return dict(re.findall(r"^\S+?::(.+?) (PASSED|SKIPPED)", done.stdout, re.MULTILINE))


def mypy_errors(paths, search=LIBRARIES, python=sys.executable):
    """What `mypy --strict` finds, as (file name, line, message)."""
    options = ["--strict", "--config-file=", "--output=json", f"--python-executable={python}"]
    cache = ROOT / "build" / "test-mypy-cache"
    command = [sys.executable, "-m", "mypy", *options, f"--cache-dir={cache}", *paths]
    with _alone_in(cache):
        done = run(*command, cwd=search, check=False)
    assert done.returncode in (0, 1), done.stdout + done.stderr
    found = [json.loads(line) for line in done.stdout.splitlines() if line.startswith("{")]
    errors = [item for item in found if item["severity"] == "error"]
    assert bool(errors) == bool(done.returncode), done.stdout + done.stderr
    return [(Path(item["file"]).name, item["line"], item["message"]) for item in errors]


def pyright_errors(paths, scratch, search=LIBRARIES, python=sys.executable):
    """What basedpyright finds in standard mode, as (file name, line, message)."""
    config = scratch / "pyrightconfig.json"
    config.write_text(json.dumps({"typeCheckingMode": "standard", "extraPaths": [str(search)]}))
    command = [sys.executable, "-m", "basedpyright", "--outputjson", "--pythonpath", python]
    report = json.loads(run(*command, "--project", config, *paths, check=False).stdout)
    assert report["summary"]["filesAnalyzed"] > 0
    return [
        (Path(item["file"]).name, item["range"]["start"]["line"] + 1, item["message"])
        for item in report["generalDiagnostics"]
        if item["severity"] in ("error", "warning")
    ]


def assert_types(program, scratch, *packages, search=LIBRARIES, python=sys.executable):
    """Both checkers refuse the lines that end in `# refused`, and nothing else, nor in packages."""
    use = scratch / "use.py"
    use.write_text(program)
    lines = enumerate(program.split("\n"), 1)
    refused = {("use.py", number) for number, line in lines if line.endswith("# refused")}
    paths = [use, *packages]
    for errors in (
        mypy_errors(paths, search, python),
        pyright_errors(paths, scratch, search, python),
    ):
        assert {error[:2] for error in errors} == refused, errors


def dask_workers():
    """A client of two processes of its own, which end with it."""
    from distributed import Client

    # Even without a dashboard the scheduler would take port 8787, and warn if another has it.
    return Client(
        n_workers=2,
        threads_per_worker=1,
        host="127.0.0.1",
        dashboard_address=None,
        scheduler_kwargs={"dashboard_address": "127.0.0.1:0"},
    )
