import json
import os
import random

from declarations import random_schema
from support import LIBRARIES, build_and_import


def test_random_overloads_give_stubs_that_agree_with_their_bindings(verify):
    chooser = random.Random(int(os.environ.get("OPSMITH_FUZZ", "1")))
    schemas = [random_schema(chooser, f"f{number // 3}.o{number}") for number in range(150)]
    entries = [
        {"func": each, "variants": "function, method" if "Tensor self" in each else "function"}
        for each in schemas
    ]
    LIBRARIES.mkdir(parents=True, exist_ok=True)
    path = LIBRARIES / "drawn.yaml"
    path.write_text(json.dumps(entries))
    build_and_import("drawn", path)

    verified = verify(path, "--name", "drawn", "--path", LIBRARIES, "--acceptance-only")

    assert (verified.status, verified.report["findings"]) == (0, []), verified.text
    assert verified.report["calls"] > 1000
