"""Drafts the operators that torch has registered in a namespace."""

from ..diagnostics import Problem
from ..loader.marks import MARK
from ..loader.rules import needs_rule
from ..loader.schema import SchemaError, parse_schema
from ..names import python_name
from .draft import Draft, Item


def draft(namespace: str, schemas: dict[str, list[str]]) -> Draft:
    """`schemas` has the devices for which each has a kernel of its own."""
    if not schemas:
        hint = "also name the module that registers them: `opsmith import MODULE --torch NAMESPACE`"
        raise Problem(f"torch has no operators in `{namespace}`", hint)
    found = Draft({"library": namespace, "arrays": ["numpy", "torch"]}, signatures=len(schemas))
    for text, devices in schemas.items():
        origin, func = text.partition("(")[0], text.removeprefix(f"{namespace}::")
        try:
            schema = parse_schema(func, {})
        except SchemaError as error:
            found.left_out.append((origin, error.message))
            continue
        keys: dict[str, object] = {"func": func}
        if any(needs_rule(schema)):
            keys["result"] = MARK
        if devices:
            stem = schema.full_name.replace(".", "_").strip(
                "_"
            ) + "_in_place" * schema.name.endswith("_")
            keys["dispatch"] = {device: f"{stem}_{device.lower()}" for device in devices}
        found.items.append(Item("ops", origin, "", keys | {"doc": MARK}))
        found.undescribed |= {
            "input" if a.name == "self" else python_name(a.name) for a in schema.arguments
        }
    return found
