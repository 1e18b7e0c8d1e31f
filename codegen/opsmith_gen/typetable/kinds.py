"""The table of kinds of array. A library's first kind, in this order, is its default."""

import re
from dataclasses import dataclass, field

from .definition import Definition
from .dtypes import DTYPES


@dataclass(frozen=True, eq=False)
class ArrayKind:
    """One word of the key `arrays`.

    `class_name` and the recipes are patterns, in which `{package}` is the library's name. A recipe
    also has `{shape}`, `{fill}`, `{dtype}`, NumPy's `{scalar}` type, and the elements as nested
    `{lists}`. That of a subclass has the plain `{array}` too.

    Attributes:
        module: The package that defines the class. Empty for the library's own Tensor.
        class_name: What a page calls the class.
        recipe: The expression with which `verify` makes an array.
        literal_recipe: The same for elements that differ. Empty if `recipe` serves for those.
        alias: The name under which every example has `module`. Without one, an example gets the
            module only if it names it.
        generic: The stub's name for a class whose type parameter is NumPy's scalar type. Such a
            kind has only NumPy's dtypes.
        protocol: Or else the stub's protocol, which tells the class by its methods. Its type
            parameter `_Base_co` is the class of a result.
        subclass: A subclass that `verify` tries too, made by `subclass_recipe`.
        has_gradients: Its package has an autograd, to which `derivatives` are handed.
        has_devices: An array can be on another device than the CPU.
        is_deferred: Its package runs the kernel later, into results of known shapes, and its
            arrays cannot change. The folder of its name in `kit` has the Python for that.
        needs_gpu: No array is on the CPU.
        is_read_natively: A type that takes any array reads this kind by its own file of
            `csrc/kit/kinds`, and not through DLPack, also where `arrays` does not list it.
        cuda_part: What else it needs of `csrc/kit` in a library with CUDA kernels.
        setup: What `verify` runs first, so that the kind has every dtype.
        can_be_default: A call without an array can return this kind.
        reserves_name: No library can have the name of `module`.
    """

    name: str
    module: str
    class_name: str
    recipe: str = field(repr=False)
    literal_recipe: str = field(default="", repr=False)
    alias: str = ""
    generic: str = ""
    protocol: Definition | None = field(default=None, repr=False)
    subclass: str = ""
    subclass_recipe: str = field(default="", repr=False)
    has_gradients: bool = False
    has_devices: bool = False
    is_deferred: bool = False
    needs_gpu: bool = False
    is_read_natively: bool = False
    cuda_part: str = ""
    setup: str = ""
    can_be_default: bool = False
    reserves_name: bool = True

    @property
    def is_own(self) -> bool:
        return not self.module

    @property
    def shows_dtype(self) -> bool:
        """Whether a type checker knows an array's dtype."""
        return bool(self.generic)

    @property
    def short_name(self) -> str:
        """The class as an example would write it."""
        name = self.class_name.removeprefix("{package}.")
        return self.alias + name.removeprefix(self.module) if self.alias else name

    def has_dtype(self, dtype: str) -> bool:
        return not self.shows_dtype or DTYPES[dtype].numpy is not None


_IGNORE_OVERRIDE = (
    "# type: ignore[override, unused-ignore]  # pyright: ignore[reportIncompatibleMethodOverride]"
)


def _told_by(name: str, class_name: str, package: str, method: str) -> Definition:
    """The protocol of a class that has no typed method which returns another."""
    source = f'''\
class {{{name}}}({{Protocol[_Base_co]}}):
    """A `{class_name}`, told by its methods so that {package} need not be installed."""

    @{{property}}  # type: ignore[misc, unused-ignore]
    def __class__(self) -> {{type[_Base_co]}}: ...  {_IGNORE_OVERRIDE}
    @{{property}}
    def {method}(self) -> {{object}}: ...
    @{{property}}
    def dtype(self) -> {{object}}: ...'''
    return Definition(name, source)


OWN = ArrayKind(
    "own",
    module="",
    class_name="{package}.Tensor",
    recipe="{package}.Tensor({lists}, dtype={package}.{dtype})",
    subclass="Subtensor",  # Defined in templates/verify/prelude.py.j2.
    subclass_recipe="Subtensor({lists}, dtype={package}.{dtype})",
    has_devices=True,
    can_be_default=True,
    reserves_name=False,
)
NUMPY = ArrayKind(
    "numpy",
    module="numpy",
    class_name="numpy.ndarray",
    recipe="np.full({shape}, {fill}, {scalar})",
    literal_recipe="np.array({lists}, {scalar})",
    alias="np",
    generic="NDArray",
    is_read_natively=True,
    can_be_default=True,
)
TORCH = ArrayKind(
    "torch",
    module="torch",
    class_name="torch.Tensor",
    recipe="torch.full({shape}, {fill}, dtype=torch.{dtype})",
    literal_recipe="torch.tensor({lists}).to(torch.{dtype})",
    protocol=Definition(
        "_TorchTensor",
        '''\
class {_TorchTensor}({Protocol[_Base_co]}):
    """A `torch.Tensor`, told by its methods so that torch need not be installed."""

    def detach(self) -> {_Base_co}: ...
    def untyped_storage(self) -> {object}: ...''',
    ),
    subclass="torch.nn.Parameter",
    subclass_recipe="torch.nn.Parameter({array}, requires_grad=False)",
    has_gradients=True,
    has_devices=True,
    is_read_natively=True,
)
_OPSMITH = ArrayKind(
    "opsmith",
    module="opsmith",
    class_name="opsmith.Tensor",
    recipe="opsmith.Tensor({lists}, dtype=opsmith.{dtype})",
    protocol=Definition(
        "_OpsmithTensor",
        '''\
class {_OpsmithTensor}({Protocol[_Base_co]}):
    """An `opsmith.Tensor`, told by its methods so that Opsmith need not be installed."""

    def transpose(self, dim0: {int}, dim1: {int}, /) -> {_Base_co}: ...
    def __opsmith_array__(self) -> {object}: ...''',
    ),
    has_gradients=True,
    has_devices=True,
    is_read_natively=True,
    reserves_name=False,  # The runtime is itself a library of that name.
)

_JAX = ArrayKind(
    "jax",
    module="jax",
    class_name="jax.Array",
    recipe="jax.numpy.full({shape}, {fill}, '{dtype}')",
    literal_recipe="jax.numpy.array({lists}, '{dtype}')",
    protocol=Definition(
        "_JaxArray",
        '''\
class {_JaxArray}({Protocol[_Base_co]}):
    """A `jax.Array`, told by its methods so that JAX need not be installed."""

    def addressable_data(self, index: {int}, /) -> {_Base_co}: ...''',
    ),
    has_gradients=True,
    has_devices=True,
    is_deferred=True,
    cuda_part="kinds/jax/cuda",
    setup="jax.config.update('jax_enable_x64', True)",
    reserves_name=False,
)
_CUPY = ArrayKind(
    "cupy",
    module="cupy",
    class_name="cupy.ndarray",
    recipe="cupy.full({shape}, {fill}, '{dtype}')",
    literal_recipe="cupy.array({lists}, '{dtype}')",
    protocol=_told_by("_CuPyArray", "cupy.ndarray", "CuPy", "reduced_view"),
    has_devices=True,
    needs_gpu=True,
    reserves_name=False,
)
DASK = ArrayKind(
    "dask",
    module="dask.array",
    class_name="dask.array.Array",
    recipe="dask.array.from_array(np.full({shape}, {fill}, {scalar}))",
    literal_recipe="dask.array.from_array(np.array({lists}, {scalar}))",
    protocol=_told_by("_DaskArray", "dask.array.Array", "Dask", "map_overlap"),
    is_deferred=True,
)

KINDS = {kind.name: kind for kind in (OWN, NUMPY, TORCH, _OPSMITH, _JAX, _CUPY, DASK)}


def packages_named(example: str) -> list[str]:
    """The packages that are slow to import, or absent, and so given only to an example of them."""
    modules = (kind.module for kind in KINDS.values() if kind.module and not kind.alias)
    return [module for module in modules if re.search(rf"\b{re.escape(module)}\.", example)]
