"""Bounds on input, far above real use. `docs/declarations.rst` states them."""

FILE_BYTES = 32 * 2**20
YAML_DEPTH = 32
YAML_NODES = 2_000_000  # An alias counts as everything that it stands for.
YAML_CHARACTERS = 2 * FILE_BYTES  # Likewise.
NAME_LENGTH = 128
PARAMETERS = 200
RESULTS = 50
OVERLOADS = 200
MEMBERS = 1000
TYPE_DEPTH = 8
FIXED_LIST_SIZE = 64
RULE_LENGTH = 1000
RULE_DEPTH = 50
KERNEL_INSTANCES = 256
