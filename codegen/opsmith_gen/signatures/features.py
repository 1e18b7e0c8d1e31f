"""Which of an operator's keys take effect with the library's kinds of array."""

from collections.abc import Iterator

from ..diagnostics import Problem, Report
from ..model.library import Library, Operator
from ..text import listed
from ..typetable.kinds import KINDS, TORCH
from .api import Api, Signature
from .deferral import obstacle
from .typed import kinds


def is_differentiable(signature: Signature, library: Library) -> bool:
    """Whether it has `derivatives`, and takes arrays that can require grad."""
    borrows = library.borrows_tensors and not signature.is_of_tensor
    return bool(signature.operator.derivatives) and (library.is_runtime or borrows)


def takes_sparse(operator: Operator, library: Library) -> bool:
    return bool(operator.sparse_kernel) and library.is_runtime


def runs_on_cuda(operator: Operator, library: Library) -> bool:
    return bool(operator.cuda_kernel) and any(kind.has_devices for kind in library.kinds)


def check_features(api: Api, report: Report) -> None:
    signatures = (signature for function in api.entry_points for signature in function.signatures)
    differentiable = {s.operator for s in signatures if is_differentiable(s, api.library)}
    for function in api.entry_points:
        for signature in (s for s in function.signatures if not kinds(function, s, api.library)):
            message = f"no kind in `arrays` can make this call, since {obstacle(signature)}"
            report.error(Problem(message, "add `numpy` to `arrays`", signature.operator.location))
    for operator in (each for each in api.operators if not each.builtin):
        for key, reason in _idle_keys(operator, api.library, operator in differentiable):
            message = f"`{key}` has no effect on `{operator.schema.full_name}`: {reason}"
            report.warn(message, operator.location)


def _idle_keys(operator: Operator, library: Library, has_grad: bool) -> Iterator[tuple[str, str]]:
    if operator.derivatives and not has_grad:
        remedy = "make it a function" if library.borrows_tensors else "add one of them to `arrays`"
        names = listed((f"`{k.name}`" for k in KINDS.values() if k.has_gradients), "and")
        yield "derivatives", f"only tensors of {names} have gradients; {remedy}"
    if operator.autocast and TORCH not in library.kinds:
        yield "autocast", "only torch has it; add `torch` to `arrays`"
    if operator.sparse_kernel and not takes_sparse(operator, library):
        yield "Sparse", "only the operators of Opsmith's runtime take sparse tensors"
    if operator.cuda_kernel and not runs_on_cuda(operator, library):
        names = listed((f"`{k.name}`" for k in KINDS.values() if k.has_devices and k.module), "or")
        yield "CUDA", f"NumPy's arrays are never on a GPU; add {names} to `arrays`"
