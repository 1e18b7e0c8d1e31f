"""Random schemas, for the tests of properties."""

# Each type, with the defaults that it may have.
TYPES = {
    "Tensor": [],
    "Tensor(a!)": [],
    "Tensor?": ["None"],
    "Tensor[]": [],
    "Tensor?[]": [],
    "int": ["0", "-3", "0x7F", "9223372036854775807"],
    "SymInt?": ["None", "2"],
    "float": ["1e-5", "0.", "-0.0", "2", "-.5"],
    "bool": ["False", "True"],
    "Scalar": ["1", "0.5", "True"],
    "Scalar?": ["None"],
    "str": ['"a\\"b"', "'\\\\'", '""', '"*/ ??/\\n"'],
    "int[]": ["[]", "[1, -2]"],
    "int[2]": ["1", "[0,0]"],
    "int[1]?": ["None"],
    "int[][]": ["[]"],
    "float[]?": ["None", "[0.5]"],
    "bool[2]": ["[True, False]"],
    "str[]": [],
    "ScalarType?": ["None", "long"],
    "MemoryFormat": ["contiguous_format"],
    "Device?": ["None"],
    "Generator?": ["None"],
    "None": ["None"],
    "Size": [],
}
NAMES = ["self", "x", "dim", "input", "from", "int", "np", "errno", "X", "result", "cls", "args"]
RESULTS = [
    "Tensor",
    "()",
    "int",
    "Tensor[]",
    "(Tensor a, int b)",
    "(Tensor, float)",
    "Tensor?",
    "Scalar",
]


def random_schema(chooser, name):
    count = chooser.choice([0, 1, 1, 2, 2, 3, 4])
    first_default, first_keyword = chooser.randrange(count + 1), chooser.randrange(2 * count + 1)
    parts = []
    for index, parameter in enumerate(sorted(chooser.sample(NAMES, count), key=NAMES.index)):
        needs_default = first_default <= index < first_keyword
        type_ = chooser.choice([t for t in TYPES if TYPES[t] or not needs_default])
        type_ = "Tensor" if parameter == "self" and index < first_default else type_
        default = (
            f"={chooser.choice(TYPES[type_])}" if index >= first_default and TYPES[type_] else ""
        )
        parts += ["*"] * (index == first_keyword) + [f"{type_} {parameter}{default}"]
    return f"{name}({', '.join(parts)}) -> {chooser.choice(RESULTS)}"
