import json

import jsonschema
import pytest
import yaml

from opsmith_gen.json_schema import json_schema
from support import FASTNORM, ROOT, RUNTIME_FILES, opsmith

VALIDATOR = jsonschema.Draft7Validator(json.loads(json_schema()))
FILES = [
    FASTNORM / "ops.yaml",
    *RUNTIME_FILES,
    *(ROOT / f"tests/libraries/{name}.yaml" for name in ("borrower", "owner")),
]


@pytest.mark.parametrize("path", FILES, ids=lambda path: path.name)
def test_the_schema_takes_real_files(path):
    VALIDATOR.check_schema(VALIDATOR.schema)
    assert list(VALIDATOR.iter_errors(yaml.safe_load(path.read_text()))) == []


@pytest.mark.parametrize(
    "entry",
    [{"dispach": {}}, {"dtypes": ["f32"]}, {"variants": "function, methd"}, {"operator": "?"}],
    ids=str,
)
def test_the_schema_refuses_what_the_loader_refuses(entry, tmp_path):
    def verdicts(keys):
        document = {"library": "lib", "ops": [{"func": "f() -> ()", "doc": "F.", **keys}]}
        (path := tmp_path / "ops.yaml").write_text(json.dumps(document))
        return VALIDATOR.is_valid(document), opsmith("check", path).exit_code == 0

    assert VALIDATOR.is_valid({"ops": [{"func": "f() -> ()"}]})
    assert verdicts({}) == (True, True)
    assert verdicts(entry) == (False, False)
