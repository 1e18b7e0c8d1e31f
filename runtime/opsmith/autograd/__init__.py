"""Gradients: passes over the recorded graph, and functions with a gradient of their own."""

from ._function import Function, FunctionCtx
from ._gradcheck import GradcheckError, gradcheck
from ._graph import Node, RemovableHandle, increment_version
from ._passes import backward, grad

__all__ = [
    "Function",
    "FunctionCtx",
    "GradcheckError",
    "Node",
    "RemovableHandle",
    "backward",
    "grad",
    "gradcheck",
    "increment_version",
]
