"""A tracer either records a call or is refused: it never takes the result for a constant."""

import json
import sys

import pytest

from support import LIBRARIES, run

# In a process of its own, since importing `fastnorm.torch` cannot be undone.
PROGRAM = """
import json, warnings, fastnorm, opsmith, torch
from torch.fx.experimental.proxy_tensor import make_fx
from torch.utils.flop_counter import FlopCounterMode

warnings.simplefilter("ignore")
weight = torch.ones(4, requires_grad=True)
BODIES = {
    "result": lambda a: a + fastnorm.rms_norm(a),
    "gradient": lambda a: a + fastnorm.rms_norm(a, weight),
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

found = {}
for stage in ("before", "after"):
    for name, body in BODIES.items():
        if stage == "after" or name != "registered":
            found |= {f"{stage} {name} {key}": outcome(each, body) for key, each in TRACERS.items()}
    with FlopCounterMode(display=False):
        found[f"{stage} counted"] = fastnorm.rms_norm(torch.ones(4), eps=0).tolist()
    import fastnorm.torch
print(json.dumps(found))
"""
CAUSES = {"make_fx": "make_fx", "pre_dispatch": "make_fx", "jit": "torch.jit.trace"}


@pytest.fixture(scope="module")
def outcomes(fastnorm):
    return json.loads(run(sys.executable, "-c", PROGRAM, cwd=LIBRARIES).stdout)


@pytest.mark.parametrize("tracer", CAUSES)
@pytest.mark.parametrize("body", ["result", "gradient", "write", "import"])
@pytest.mark.parametrize("stage", ["before", "after"])
def test_a_tracer_that_cannot_see_a_call_is_named(outcomes, stage, body, tracer):
    outcome = outcomes[f"{stage} {body} {tracer}"]
    if (stage, tracer) == ("after", "make_fx") and body != "import":
        assert outcome == "right"
    else:
        assert CAUSES[tracer] in outcome
        assert "as a constant" in outcome
        assert ("torch.ops.fastnorm" in outcome) == (body != "import")


@pytest.mark.parametrize("tracer", CAUSES)
def test_the_registered_operator_is_seen_by_every_tracer(outcomes, tracer):
    assert outcomes[f"after registered {tracer}"] == "right"


@pytest.mark.parametrize("stage", ["before", "after"])
def test_a_mode_that_traces_nothing_lets_the_call_run(outcomes, stage):
    assert outcomes[f"{stage} counted"] == [1] * 4
