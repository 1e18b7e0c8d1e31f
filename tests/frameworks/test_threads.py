"""Whose threads a library's loops run on."""

import sys

import pytest

from support import LIBRARIES, run

pytestmark = pytest.mark.usefixtures("fastnorm", "roamer")

START = """
import os, numpy as np, fastnorm, roamer
x = np.ones(1, "float32")
def running(): return len(os.listdir("/proc/self/task"))
"""


def printed(program, **env):
    env = {"OPSMITH_NUM_THREADS": "", "OPENBLAS_NUM_THREADS": "1"} | env
    return run(sys.executable, "-c", START + program, cwd=LIBRARIES, env=env).stdout.split()


def test_torchs_tensors_use_torchs_threads_but_not_after_a_fork():
    program = """
import torch
for count in (3, 1, 4):
    torch.set_num_threads(count)
    print(*roamer.threads(torch.ones(1)))
roamer.set_num_threads(2)
print(*roamer.threads(torch.ones(1)), *roamer.threads(x), flush=True)
if not (child := os.fork()):
    print(*roamer.threads(torch.from_numpy(x)), flush=True)
    os._exit(0)
os.waitpid(child, 0)
"""
    assert "".join(printed(program)) == "33" + "10" + "44" + "22" + "20" + "20"


def test_libraries_share_one_pool_and_each_has_its_own_limit():
    program = """
before = running()
fastnorm.rms_norm(np.ones((500, 500)))
print(fastnorm.get_num_threads(), running() - before, roamer.threads(x).count, running() - before)
fastnorm.set_num_threads(5)
fastnorm.rms_norm(np.ones((500, 500)))
print(running() - before, roamer.threads(x).count)
"""
    found = printed(program, OPSMITH_NUM_THREADS="3", FASTNORM_NUM_THREADS="2")
    assert found == ["2", "1", "3", "2", "4", "3"]
