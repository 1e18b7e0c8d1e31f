"""JAX has a process of its own. Once it has run, it warns of every fork, and keeps its settings."""

from pathlib import Path

from support import run_tests


def test_the_cases_for_jax_pass():
    outcomes = run_tests(*sorted(Path(__file__).parent.glob("*_cases.py")), env={})
    assert len(outcomes) > 25
    assert {name for name, outcome in outcomes.items() if outcome != "PASSED"} == set()
