class BuildError(RuntimeError):
    """A library could not be built. The message has the generator's or the compiler's own."""

    __module__ = "opsmith_gen"
