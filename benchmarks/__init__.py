"""Measures Opsmith beside its peers, in one run. `docs/benchmarks.rst` gives the method."""
