"""Emits the C++: the kernels' header, the shards of tables and calls, and the module."""

import re
from collections import defaultdict
from typing import NamedTuple
from zlib import crc32

from ..model.library import Operator
from ..names import cpp_namespace, unused
from ..signatures.api import Api, Function, ResultClass
from . import exports, parts
from .declared import Header, header
from .enums import name_enums
from .kernels import Instance, Kernel
from .render import render
from .tables import Tables, flags

# About how much goes into one file. An operator without a kernel is only a row in a table.
# Each file pays for the headers, and one of this size still compiles sooner than the kit does.
_SHARD_WEIGHT = 6000
_KERNEL_WEIGHT = 15


def emit(api: Api) -> dict[str, str]:
    library = api.library
    enums = name_enums(api.operators)
    kernels = {
        op: Kernel(op, library.name, enums) for op in api.operators if op.kernel or op.cuda_kernel
    }
    on_cuda = [Kernel(op, library.name, enums, on_cuda=True) for op in kernels if op.cuda_kernel]
    symbols = _symbols(api)
    result_classes = {s.operator: s.result_class for f in api.entry_points for s in f.signatures}
    files: dict[str, str] = {}
    types: set[str] = set()
    for index, (operators, functions) in enumerate(_shards(api)):
        tables = Tables(library, enums)
        used = {s.operator: None for f in functions for s in f.signatures}
        here = set(operators)
        values = {
            "symbols": symbols,
            "has_devices": api.has_cuda_kernels,
            "operators": [
                _operator_row(api, op, kernels.get(op), result_classes[op], tables)
                for op in operators
            ],
        }
        files[f"operators_{index}.cpp"] = render("bindings/operators.cpp.j2", **values)
        files[f"ops_{index}.cpp"] = render(
            "bindings/shard.cpp.j2",
            functions=[(f, [tables.signature(s) for s in f.signatures]) for f in functions],
            tables=tables,
            has_types=bool(library.types),
            operators_file=f"operators_{index}.cpp",
            elsewhere=[op for op in used if op not in here],
            **values,
        )
        types |= tables.parts
    files["module.cpp"] = render(
        "bindings/module.cpp.j2",
        digest=api.digest,
        library=library,
        kinds=parts.kinds(api),
        writes=parts.writes(api),
        has_classes=api.has_classes,
        symbols=symbols,
        exports=exports.exports(api),
        classes=exports.classes(api, kernels),
        has_structs=bool(library.types_of("struct")),
    )
    if library.types:
        tables = Tables(library, {})
        constructors = (f.signatures[0] for f in api.functions if f.role == "constructor")
        fields = {
            s.operator.schema.namespace: tables.signature(s).parameters
            for s in constructors
            if s.operator.is_of_struct
        }
        files["types.cpp"] = render(
            "bindings/types.cpp.j2", library=library, tables=tables, fields=fields
        )
        types |= tables.parts
    kit = parts.for_library(api, kernels.values(), types)
    cuda_kit = parts.for_cuda(api) if on_cuda else []
    files["sources.cmake"] = render(
        "bindings/sources.cmake.j2",
        sources=[name for name in files if not name.startswith("operators_")],
        kit=kit,
        cuda_kit=[name for name in cuda_kit if name not in kit],
    )
    if on_cuda:
        files["cuda.cpp"] = render("bindings/cuda.cpp.j2", kernels=on_cuda, symbols=symbols)
    declared = [k for op, k in kernels.items() if k.name and not op.is_in_python]
    declared += [kernel for kernel in on_cuda if kernel.name != kernel.operator.kernel]
    # Several operators may share a kernel, and C++ refuses to instantiate it twice.
    templates: dict[str | None, dict[tuple[str, Instance], None]] = defaultdict(dict)
    for kernel in declared:
        if kernel.type_parameters:
            templates[kernel.name] |= {(kernel.return_type, i): None for i in kernel.instances}
    own = header(library)
    own.enums.extend(dict.fromkeys(each for each in enums.values() if not each.is_declared))
    files["kernels.h"] = render(
        "bindings/kernels.h.j2",
        library=library,
        own_namespace=cpp_namespace(library.name),
        own=own,
        kernels=declared,
        names=_free_names(library.name, declared, own),
        templates=templates,
        has_complex=any(kernel.uses_complex for kernel in kernels.values()),
    )
    return files


def _free_names(library: str, kernels: list[Kernel], own: Header) -> list[str]:
    """The names in the header that the declarations chose."""
    names = {*library.split("."), *own.names}
    for enum in own.enums:
        names |= {enum.name, *(member for member, _ in enum.members)}
    for kernel in (each for each in kernels if not each.operator.builtin):
        names |= {str(kernel.name), kernel.operator.sparse_kernel, *kernel.rules.functions}
    return sorted(names - {"", "defined"})


def _symbols(api: Api) -> dict[Operator | Function, str]:
    """A C++ name for each operator and function. The prefixes keep keywords and macros away."""
    taken: set[str] = set()
    symbols: dict[Operator | Function, str] = {}
    named: list[tuple[Operator | Function, str]] = [
        *((op, f"op_{op.schema.full_name}") for op in api.operators),
        *((function, f"py_{function.path}") for function in api.entry_points),
    ]
    for item, name in named:
        symbols[item] = unused(re.sub(r"\W", "_", name), taken)
        taken.add(symbols[item])
    return symbols


def _shards(api: Api) -> list[tuple[list[Operator], list[Function]]]:
    """Deals by a hash of the name, so that a new operator changes one shard and not all."""
    weight = sum(_KERNEL_WEIGHT if op.kernel else 4 for op in api.operators)
    count = 1 << (weight // _SHARD_WEIGHT).bit_length()
    shards: list[tuple[list[Operator], list[Function]]] = [([], []) for _ in range(count)]

    def shard_of(operator: Operator) -> tuple[list[Operator], list[Function]]:
        return shards[crc32(operator.schema.name.encode()) % count]

    for operator in api.operators:
        shard_of(operator)[0].append(operator)
    for function in api.entry_points:
        shard_of(function.signatures[0].operator)[1].append(function)
    return shards


class _OperatorRow(NamedTuple):
    operator: Operator
    kernel: Kernel | None
    flags: str
    results: str
    result_class: ResultClass | None


def _operator_row(
    api: Api,
    operator: Operator,
    kernel: Kernel | None,
    result_class: ResultClass | None,
    tables: Tables,
) -> _OperatorRow:
    takes_tensors = any(a.type.row.is_array for a in operator.schema.arguments)
    needs_dense = takes_tensors and not (operator.sparse_kernel or operator.is_in_python)
    set_flags = flags(
        kAcquires=kernel and (kernel.computes or kernel.converts_arrays),
        # The operators in a formula see to its gradients.
        kMakesArrays=kernel and operator.schema.makes_arrays and not operator.formula,
        kSeesOnlyViews=kernel and kernel.sees_only_views,
        kSharesDevice=kernel and kernel.shares_a_device,
        kHasCudaKernel=operator.cuda_kernel,
        kAllowsAlias=operator.has_in_place_form,
        kTakesGradients=kernel and operator.schema.makes_arrays and not operator.is_in_python,
        kHasDerivatives=operator.derivatives,
        kMakesViews=kernel and operator.schema.makes_views and operator.differentiable,
        kMakesLeaves=operator.leaf_slot is not None,
        kRefusesSparse=needs_dense and api.has_sparse_kernels,
        kHasSparseKernel=operator.has_second_kernel,
        kRunsOnOneDevice=kernel and kernel.is_for_one_device,
        kLacksKernel=not kernel,
        kFollowsNumPy=kernel and kernel.follows_numpy,
        kAutocasts=operator.autocast,
        kComputes=kernel and kernel.follows_numpy and kernel.computes,
    )
    results = tables.results_of(operator) if kernel and not operator.is_in_python else ""
    return _OperatorRow(operator, kernel, set_flags, results, result_class)
