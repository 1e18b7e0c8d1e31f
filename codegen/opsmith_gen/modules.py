"""The names of the modules that a library's package gets from Opsmith."""

NATIVE = "_C"
OPS = "_ops"
TYPES = "_types"
DERIVATIVES = "_derivatives"
FORMULAS = "_formulas"
TORCH = "torch"
# A package: the table of overloads, and the copies of `kit`.
CALLS = "_calls"
# A package: the declared enums, structs and constants.
DECLARED = "_declared"

# What no function may be called, in any module or in the package itself.
IN_EVERY_MODULE = (NATIVE, OPS, TYPES)
IN_ROOT = (CALLS, DERIVATIVES)

# The patterns with which a project has git ignore them.
IGNORED = (
    f"{NATIVE}.*",
    f"{CALLS}/",
    f"{DECLARED}/",
    f"{DERIVATIVES}.py",
    f"{FORMULAS}.py",
    f"{OPS}.py*",
    f"{TYPES}.py",
    "py.typed",
    f"{TORCH}.py",
)
