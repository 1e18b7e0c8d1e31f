"""The rows under a page's parameters, which say what an overload works on."""

from collections.abc import Iterator

from ..model.library import Library
from ..modules import OPS
from ..signatures import facts
from ..signatures.api import Signature
from ..signatures.deferral import obstacle
from ..signatures.features import takes_sparse
from ..text import listed
from ..typetable.dtypes import dtype_sets
from ..typetable.kinds import TORCH
from .prose import shapes

_NUMPY_CONVENTIONS = (
    "NumPy's. Another dtype is cast to the first listed one that holds it safely, and a result "
    "without dimensions is a scalar."
)
_AUTOCASTS = {
    "float32": "To `float32`",
    "lower": "To the lower precision",
    "promote": "To the widest dtype among the inputs",
}


def array_classes(library: Library) -> list[str]:
    return [f"`{kind.class_name.format(package=library.name)}`" for kind in library.kinds]


def sentences(signature: Signature, library: Library) -> Iterator[tuple[str, str]]:
    """The label of each row, and its text in the markup of a `doc`."""
    operator = signature.operator
    if operator.builtin or operator.is_of_struct:
        return
    if operator.formula:
        # Its dtypes, devices and gradients are those of the operators that it calls.
        if not any(module != OPS for module in operator.formula.modules if module[0] == "_"):
            yield "Equals", f"`` {operator.formula.text} ``"
        return
    # A member of a declared class often has nothing to do with arrays.
    is_of_class = bool(operator.owner and operator.owner.declared)
    has_arrays = not is_of_class or any(part.type.row.is_handle for part in operator.schema.parts)
    if lines := [_dtypes(each, signature) for each in facts.dtypes(signature, library)]:
        yield "Dtypes", "\n".join(f"- {line}" for line in lines) if lines[1:] else lines[0]
    if lines := [f"- `{name}`: `{text}`" for name, text in shapes(signature).items()]:
        yield "Shapes", "\n".join(lines)
    if has_arrays and not signature.is_of_tensor:
        if operator.follows_numpy:
            yield "Conventions", _NUMPY_CONVENTIONS
        if text := _kinds(signature, library):
            yield "Arrays", text
    if operator.autocast and TORCH in library.kinds:
        yield "Autocast", _AUTOCASTS[operator.autocast]
    if (reached := facts.differentiable(signature, library)) is not None:
        yield "Differentiable", ", ".join(f"`{p.name}`" for p in reached) or "No input"
    layouts = facts.layouts(signature, library)
    if layouts and takes_sparse(operator, library):
        yield "Layouts", _layouts(layouts, signature)
    if has_arrays:
        devices = facts.devices(signature, library)
        text = "Any" if devices is None else ", ".join(devices) or "None"
        is_split = devices == ("CPU", "CUDA") and takes_sparse(operator, library)
        yield (
            "Devices",
            f"{text}. Sparse tensors only on the CPU."
            if is_split and not signature.in_place
            else text,
        )


def _dtypes(fact: facts.DTypes, signature: Signature) -> str:
    """The dtypes, and whose they are if that needs saying."""
    every = dtype_sets()["all"]
    others = [name for name in every if name not in fact.dtypes]
    text = ", ".join(f"`{name}`" for name in fact.dtypes)
    if set(fact.dtypes) <= set(every) and len(others) < 3:
        text = "All" + (f" but {listed((f'`{name}`' for name in others), 'and')}" if others else "")
    if text == "All" and len(signature.operator.groups) == 1:
        return text
    if not fact.parameters:
        return f"{text} for the result"
    names = listed((f"`{p.name}`" for p in fact.parameters), "and")
    arrays = [p for p in signature.bound if p.type.row.is_array and not signature.is_out(p)]
    if len(fact.parameters) < len(arrays) or fact.override:
        text += f" for {names}"
    text += ", after promotion" * fact.are_promoted
    return f"{text}, or for `{fact.override.name}` if that is given" if fact.override else text


def _kinds(signature: Signature, library: Library) -> str:
    classes = array_classes(library)
    deferred = [name for name, k in zip(classes, library.kinds, strict=True) if k.is_deferred]
    if deferred and any(p.type.row.is_array for p in signature.parameters) and obstacle(signature):
        others = ", ".join(each for each in classes if each not in deferred)
        return f"{others}. Not {listed(deferred, 'or')}, since {obstacle(signature)}."
    return ", ".join(classes) if library.has_own_tensor and library.borrows_arrays else ""


def _layouts(layouts: tuple[str, ...], signature: Signature) -> str:
    if layouts == (facts.DENSE,):
        return f"Dense for `{signature.bound[0].name}`" if signature.in_place else "Dense"
    if signature.operator.layouts:
        return ", ".join(f"`{name}`" for name in layouts)
    return "Dense and sparse"
