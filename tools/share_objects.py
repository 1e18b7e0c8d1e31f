"""A compiler launcher that compiles the same code once: `share_objects.py STORE COMMAND...`.

The tests compile the kit into dozens of libraries, and the runtime again from its sdist. The paths
of those sources differ each time, which ccache counts as a change. Here the key is the preprocessed
text without its paths. The preprocessor always runs, so a missing header still fails the build.
"""

import fcntl
import hashlib
import re
import shutil
import subprocess
import sys
from itertools import takewhile
from pathlib import Path

_LINE_MARKER = re.compile(rb'^(# \d+) ".*"', re.MULTILINE)
# These name an output, or have no effect beyond the preprocessed text.
_UNKEYED_PREFIXES = ("-I", "-D")
_UNKEYED_PAIRS = ("-isystem", "-o", "-c", "-MT", "-MF")
# With these the object holds paths, or there is another input or output.
_UNSHARED_PREFIXES = ("-g", "-fsanitize", "-fprofile", "-ftest-coverage", "--coverage", "@")


def _key(command: list[str]) -> str | None:
    """Also writes the list of headers that the build tool expects. None if preprocessing fails."""
    output = command.index("-o")
    preprocess = [*command[:output], *command[output + 2 :]]
    preprocess[preprocess.index("-c")] = "-E"
    done = subprocess.run(preprocess, capture_output=True)
    if done.returncode or done.stderr:
        return None
    programs = map(shutil.which, takewhile(lambda word: not word.startswith("-"), command))
    stats = [Path(program).stat() for program in programs if program]
    options = [
        word
        for before, word in zip(["", *command], command, strict=False)
        if before not in _UNKEYED_PAIRS
        and word not in _UNKEYED_PAIRS
        and not word.startswith(_UNKEYED_PREFIXES)
    ]
    identity = repr([[(stat.st_size, stat.st_mtime_ns) for stat in stats], options])
    return hashlib.sha256(identity.encode() + _LINE_MARKER.sub(rb"\1", done.stdout)).hexdigest()


def _compile_once(command: list[str], stored: Path) -> int:
    output = command[command.index("-o") + 1]
    stored.parent.mkdir(parents=True, exist_ok=True)
    # Another build that needs this object now waits for it.
    with stored.with_suffix(".lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if stored.exists():
            shutil.copyfile(stored, output)
            return 0
        done = subprocess.run(command, stderr=subprocess.PIPE)
        sys.stderr.buffer.write(done.stderr)
        # An object with warnings is not kept, so that each build shows them.
        if not done.returncode and not done.stderr:
            shutil.copyfile(output, stored.with_suffix(".part")).replace(stored)
        return done.returncode


def main(store: str, *words: str) -> int:
    command = list(words)
    is_plain = not any(word.startswith(_UNSHARED_PREFIXES) for word in command)
    if is_plain and {"-c", "-o"} <= set(command) and (key := _key(command)):
        return _compile_once(command, Path(store, f"{key}.o"))
    return subprocess.run(command).returncode


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
