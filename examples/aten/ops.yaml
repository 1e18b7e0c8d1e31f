# What PyTorch binds by hand, and so lacks in its native_functions.yaml. Give this file after that one.
library: aten
arrays: [own]
args:
  alpha: The factor of `other`.
  data: The elements.
  device: Where to put the result.
  dim: A dimension.
  dtype: The type of the elements.
  gradient: The gradient of this tensor.
  index: Which elements.
  indices: The position of each value.
  input: The first operand.
  memory_format: The order of the dimensions in memory.
  non_blocking: Whether the copy may end after the call.
  other: The other operand.
  pin_memory: Whether to use page-locked memory.
  requires_grad: Whether the result's gradient is wanted.
  seed: Where the numbers start.
  size: The length of each dimension.
  value: A number or a tensor.
  values: The stored elements.
classes:
  finfo: {doc: The limits of a floating-point dtype.}
constants:
  half: {type: ScalarType, value: float16, doc: Another name for `float16`.}
  float: {type: ScalarType, value: float32, doc: Another name for `float32`.}
  double: {type: ScalarType, value: float64, doc: Another name for `float64`.}
  cfloat: {type: ScalarType, value: complex64, doc: Another name for `complex64`.}
  cdouble: {type: ScalarType, value: complex128, doc: Another name for `complex128`.}
  short: {type: ScalarType, value: int16, doc: Another name for `int16`.}
  int: {type: ScalarType, value: int32, doc: Another name for `int32`.}
  long: {type: ScalarType, value: int64, doc: Another name for `int64`.}
  pi: {type: float, value: 3.141592653589793, doc: Half a turn.}
  inf: {type: float, value: inf, doc: Infinity.}
ops:
  # Operators. PyTorch's file has `&`, `|`, `^`, `<<` and `>>`, but not their reflections.
  - {func: "__add__(Tensor self, TensorOrScalar other) -> Tensor(*)", variants: method, doc: "`self + other`."}
  - {func: "__iadd__(Tensor(a!) self, TensorOrScalar other) -> Tensor(a!)", variants: method, doc: "`self += other`."}
  - {func: "__radd__(Tensor self, Scalar other) -> Tensor(*)", variants: method, doc: "`other + self`."}
  - {func: "__sub__(Tensor self, TensorOrScalar other) -> Tensor(*)", variants: method, doc: "`self - other`."}
  - {func: "__isub__(Tensor(a!) self, TensorOrScalar other) -> Tensor(a!)", variants: method, doc: "`self -= other`."}
  - {func: "__rsub__(Tensor self, Scalar other) -> Tensor(*)", variants: method, doc: "`other - self`."}
  - {func: "__mul__(Tensor self, TensorOrScalar other) -> Tensor(*)", variants: method, doc: "`self * other`."}
  - {func: "__imul__(Tensor(a!) self, TensorOrScalar other) -> Tensor(a!)", variants: method, doc: "`self *= other`."}
  - {func: "__rmul__(Tensor self, Scalar other) -> Tensor(*)", variants: method, doc: "`other * self`."}
  - {func: "__truediv__(Tensor self, TensorOrScalar other) -> Tensor(*)", variants: method, doc: "`self / other`."}
  - {func: "__itruediv__(Tensor(a!) self, TensorOrScalar other) -> Tensor(a!)", variants: method, doc: "`self /= other`."}
  - {func: "__rtruediv__(Tensor self, Scalar other) -> Tensor(*)", variants: method, doc: "`other / self`."}
  - {func: "__floordiv__(Tensor self, TensorOrScalar other) -> Tensor(*)", variants: method, doc: "`self // other`."}
  - {func: "__ifloordiv__(Tensor(a!) self, TensorOrScalar other) -> Tensor(a!)", variants: method, doc: "`self //= other`."}
  - {func: "__rfloordiv__(Tensor self, Scalar other) -> Tensor(*)", variants: method, doc: "`other // self`."}
  - {func: "__mod__(Tensor self, TensorOrScalar other) -> Tensor(*)", variants: method, doc: "`self % other`."}
  - {func: "__imod__(Tensor(a!) self, TensorOrScalar other) -> Tensor(a!)", variants: method, doc: "`self %= other`."}
  - {func: "__rmod__(Tensor self, Scalar other) -> Tensor(*)", variants: method, doc: "`other % self`."}
  - {func: "__pow__(Tensor self, TensorOrScalar other) -> Tensor(*)", variants: method, doc: "`self ** other`."}
  - {func: "__ipow__(Tensor(a!) self, TensorOrScalar other) -> Tensor(a!)", variants: method, doc: "`self **= other`."}
  - {func: "__rpow__(Tensor self, Scalar other) -> Tensor(*)", variants: method, doc: "`other ** self`."}
  - {func: "__rlshift__(Tensor self, Scalar other) -> Tensor(*)", variants: method, doc: "`other << self`."}
  - {func: "__rrshift__(Tensor self, Scalar other) -> Tensor(*)", variants: method, doc: "`other >> self`."}
  - {func: "__rand__(Tensor self, Scalar other) -> Tensor(*)", variants: method, doc: "`other & self`."}
  - {func: "__ror__(Tensor self, Scalar other) -> Tensor(*)", variants: method, doc: "`other | self`."}
  - {func: "__rxor__(Tensor self, Scalar other) -> Tensor(*)", variants: method, doc: "`other ^ self`."}
  - {func: "__matmul__(Tensor self, Tensor other) -> Tensor(*)", variants: method, doc: "`self @ other`."}
  - {func: "__eq__(Tensor self, TensorOrScalar other) -> Tensor(*)", variants: method, doc: "`self == other`."}
  - {func: "__ne__(Tensor self, TensorOrScalar other) -> Tensor(*)", variants: method, doc: "`self != other`."}
  - {func: "__lt__(Tensor self, TensorOrScalar other) -> Tensor(*)", variants: method, doc: "`self < other`."}
  - {func: "__le__(Tensor self, TensorOrScalar other) -> Tensor(*)", variants: method, doc: "`self <= other`."}
  - {func: "__gt__(Tensor self, TensorOrScalar other) -> Tensor(*)", variants: method, doc: "`self > other`."}
  - {func: "__ge__(Tensor self, TensorOrScalar other) -> Tensor(*)", variants: method, doc: "`self >= other`."}
  - {func: "__neg__(Tensor self) -> Tensor(*)", variants: method, doc: "`-self`."}
  - {func: "__pos__(Tensor self) -> Tensor(*)", variants: method, doc: "`+self`."}
  - {func: "__invert__(Tensor self) -> Tensor(*)", variants: method, doc: "`~self`."}
  - {func: "__abs__(Tensor self) -> Tensor(*)", variants: method, doc: "`abs(self)`."}

  # Python's protocols.
  - {func: "__getitem__(Tensor self, Index index) -> Tensor(*)", variants: method, doc: "Select elements."}
  - {func: "__setitem__(Tensor(a!) self, Index index, TensorOrScalar value) -> ()", variants: method, doc: "Assign to elements."}
  - {func: "__len__(Tensor self) -> int", variants: method, doc: "Give the length of the first dimension."}
  - {func: "__index__(Tensor self) -> int", variants: method, doc: "Give the only element, if it is an integer."}
  - {func: "__contains__(Tensor self, TensorOrScalar value) -> bool", variants: method, doc: "Tell whether an element equals `value`."}
  - {func: "__iter__(Tensor self) -> Iterator", variants: method, dispatch: {Python: _members.rows}, doc: Go through the first dimension.}

  # Members.
  - {func: "size(Tensor self, None dim=None) -> Size", variants: method, doc: "Give every length."}
  - {func: "size.int(Tensor self, int dim) -> int", variants: method, doc: "Give one length."}
  - {func: "stride(Tensor self, None dim=None) -> int[]", variants: method, doc: "Give every step, in elements."}
  - {func: "stride.int(Tensor self, int dim) -> int", variants: method, doc: "Give one step, in elements."}
  - {func: "dim(Tensor self) -> int", variants: method, doc: "Give the number of dimensions."}
  - {func: "ndimension(Tensor self) -> int", variants: method, doc: "Give the number of dimensions."}
  - {func: "numel(Tensor self) -> int", variants: method, doc: "Give the number of elements."}
  - {func: "nelement(Tensor self) -> int", variants: method, doc: "Give the number of elements."}
  - {func: "element_size(Tensor self) -> int", variants: method, doc: "Give the bytes of one element."}
  - {func: "storage_offset(Tensor self) -> int", variants: method, doc: "Give where the first element lies."}
  - {func: "data_ptr(Tensor self) -> int", variants: method, doc: "Give the address of the first element."}
  - {func: "float(Tensor self) -> Tensor(*)", variants: method, doc: "Convert to `float32`."}
  - {func: "double(Tensor self) -> Tensor(*)", variants: method, doc: "Convert to `float64`."}
  - {func: "half(Tensor self) -> Tensor(*)", variants: method, doc: "Convert to `float16`."}
  - {func: "bfloat16(Tensor self) -> Tensor(*)", variants: method, doc: "Convert to `bfloat16`."}
  - {func: "long(Tensor self) -> Tensor(*)", variants: method, doc: "Convert to `int64`."}
  - {func: "int(Tensor self) -> Tensor(*)", variants: method, doc: "Convert to `int32`."}
  - {func: "short(Tensor self) -> Tensor(*)", variants: method, doc: "Convert to `int16`."}
  - {func: "byte(Tensor self) -> Tensor(*)", variants: method, doc: "Convert to `uint8`."}
  - {func: "bool(Tensor self) -> Tensor(*)", variants: method, doc: "Convert to `bool`."}
  - {func: "cpu(Tensor self) -> Tensor(*)", variants: method, doc: "Move to the CPU."}
  - {func: "cuda(Tensor self, Device? device=None, bool non_blocking=False) -> Tensor(*)", variants: method, doc: "Move to a GPU."}
  - {func: "numpy(Tensor self) -> ndarray", variants: method, doc: "See the elements as NumPy's array."}
  - {func: "is_contiguous(Tensor self, MemoryFormat memory_format=contiguous_format) -> bool", variants: method, doc: "Tell whether the elements lie in order."}
  - {func: "new_tensor(Tensor self, Data data, *, ScalarType? dtype=None, Device? device=None) -> Tensor(*)", variants: method, doc: "Copy data into a tensor like this one."}
  - {func: "backward(Tensor self, Tensor? gradient=None) -> ()", variants: method, doc: "Compute the gradients of the leaves."}

  # Properties.
  - {func: "T(Tensor self) -> Tensor(*)", variants: property, doc: "The tensor with its dimensions reversed."}
  - {func: "real(Tensor self) -> Tensor(*)", variants: "property, function", doc: "The real parts."}
  - {func: "imag(Tensor self) -> Tensor(*)", variants: "property, function", doc: "The imaginary parts."}
  - {func: "data(Tensor self) -> Tensor(*)", variants: property, doc: "The same elements, without their history."}
  - {func: "grad(Tensor self) -> Tensor(*)?", variants: property, doc: "The gradient, if one has been computed."}
  - {func: "layout(Tensor self) -> Layout", variants: property, doc: "How the elements are stored."}
  - {func: "is_cuda(Tensor self) -> bool", variants: property, doc: "Whether it is on a GPU."}
  - {func: "is_sparse(Tensor self) -> bool", variants: property, doc: "Whether it is a COO tensor."}
  - {func: "requires_grad(Tensor self) -> bool", variants: property, doc: "Whether its gradient is wanted."}
  - {func: "requires_grad.set(Tensor(a!) self, bool value) -> ()", variants: setter}
  - {func: "eps(finfo self) -> float", variants: property, doc: "The distance from 1 to the next number."}
  - {func: "max(finfo self) -> float", variants: property, doc: "The greatest number."}
  - {func: "min(finfo self) -> float", variants: property, doc: "The least number."}
  - {func: "tiny(finfo self) -> float", variants: property, doc: "The least positive normal number."}
  - {func: "bits(finfo self) -> int", variants: property, doc: "The size of one number."}

  # Constructors, and other functions.
  - {func: "__init__(ScalarType dtype) -> finfo", variants: constructor, doc: "Look up a dtype."}
  - func: "tensor(Data data, *, ScalarType? dtype=None, Device? device=None, bool requires_grad=False, bool pin_memory=False) -> Tensor(*)"
    doc: Copy data into a new tensor.
  - func: "as_tensor(Data data, ScalarType? dtype=None, Device? device=None) -> Tensor(*)"
    doc: Give data as a tensor, without a copy if it can.
  - func: "from_numpy(ndarray data) -> Tensor(*)"
    doc: See an array of NumPy as a tensor.
  - func: "sparse_coo_tensor.data(Data indices, Data values, int[]? size=None, *, ScalarType? dtype=None, Device? device=None, bool requires_grad=False) -> Tensor(*)"
    doc: Build a sparse tensor.
  - func: "add.numbers(Scalar self, Scalar other, *, Scalar alpha=1) -> Tensor(*)"
    doc: Add two numbers.
  - func: "mul.numbers(Scalar self, Scalar other) -> Tensor(*)"
    doc: Multiply two numbers.
  - func: "manual_seed(int seed) -> ()"
    doc: Seed the default generator.
  - func: "seed() -> int"
    doc: Seed the default generator by chance, and give the seed.
  - func: "initial_seed() -> int"
    doc: Give the default generator's seed.
  - func: "get_rng_state() -> Tensor(*)"
    doc: Give the default generator's state.
  - func: "set_rng_state(Tensor data) -> ()"
    doc: Set the default generator's state.
