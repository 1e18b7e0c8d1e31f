"""A tracer either records a call or is refused: it never takes the result for a constant."""

import json
import sys

import pytest

from support import LIBRARIES, run

# In a process of its own, so that a tracer is the first to register the operators.
PROGRAM = """
import json, warnings, fastnorm, opsmith, torch
from torch.fx.experimental.proxy_tensor import make_fx
from torch.utils.flop_counter import FlopCounterMode

warnings.simplefilter("ignore")
weight = torch.ones(4)
BODIES = {
    "result": lambda a: a + fastnorm.rms_norm(a),
    "gradient": lambda a: a + fastnorm.rms_norm(a, weight.clone().requires_grad_()),
    "write": lambda a: fastnorm.scale_(a.clone(), 2.0) + a,
    "import": lambda a: a + torch.from_dlpack(opsmith.from_dlpack(a) * 2),
    "registered": lambda a: a + torch.ops.fastnorm.rms_norm(a),
}
TRACERS = {
    "make_fx": lambda body, x: make_fx(body)(x),
    "pre_dispatch": lambda body, x: make_fx(body, pre_dispatch=True)(x),
    "jit": lambda body, x: torch.jit.trace(body, x, check_trace=False),
}

def outcome(tracer, body):
    x, other = torch.ones(3, 4), torch.arange(12.0).view(3, 4)
    try:
        traced = tracer(body, x)
    except RuntimeError as error:
        return str(error)
    return "right" if torch.allclose(traced(other), body(other)) else "wrong"

found = {
    f"{name} {key}": outcome(each, body)
    for name, body in BODIES.items()
    for key, each in TRACERS.items()
}
with FlopCounterMode(display=False):
    found["counted"] = fastnorm.rms_norm(torch.ones(4), eps=0).tolist()
print(json.dumps(found))
"""
CAUSES = {"make_fx": "make_fx", "pre_dispatch": "make_fx", "jit": "torch.jit.trace"}


@pytest.fixture(scope="module")
def outcomes(fastnorm):
    return json.loads(run(sys.executable, "-c", PROGRAM, cwd=LIBRARIES).stdout)


@pytest.mark.parametrize("tracer", CAUSES)
@pytest.mark.parametrize("body", ["result", "gradient", "write", "registered"])
def test_every_tracer_records_a_call(outcomes, body, tracer):
    assert outcomes[f"{body} {tracer}"] == "right"


@pytest.mark.parametrize("tracer", CAUSES)
def test_a_tracer_that_cannot_see_a_call_is_named(outcomes, tracer):
    assert CAUSES[tracer] in outcomes[f"import {tracer}"]
    assert "as a constant" in outcomes[f"import {tracer}"]


def test_a_mode_that_traces_nothing_lets_the_call_run(outcomes):
    assert outcomes["counted"] == [1] * 4
