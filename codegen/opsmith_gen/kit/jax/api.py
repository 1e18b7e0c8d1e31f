"""JAX itself. By name, so that a library passes the checkers where it is not installed."""

from importlib import import_module
from typing import Any

jax: Any = import_module("jax")
numpy: Any = import_module("numpy")

if jax.__version_info__ < (0, 7):
    raise ImportError(f"this library needs JAX 0.7 or later, not {jax.__version__}")
