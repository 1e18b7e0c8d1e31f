"""The Opsmith generator. Its interface is the command and `load`: the modules are private."""

from .inline import BuildError, load

__all__ = ["BuildError", "load"]
