# The Python array API standard, version 2025.12. Each entry is another spelling of operators that exist.
args:
  x: Any tensor.
  shape: The length of each dimension.
  dtype: The type of the elements. None means that of the arguments, or else the default.
  device: Where to put the elements. None means where the arguments are, or else the CPU.
  copy: True always copies, False never does, and None copies only if it must.
  fill_value: The value of every element.
  k: The diagonal, counted upwards from the main one.
constants:
  array_api___array_api_version__:
    {type: str, value: "2025.12", python_module: array_api, doc: The version of the standard.}
  array_api_newaxis: {type: None, value: None, python_module: array_api, doc: Adds a dimension in an index.}
  array_api_e: {<<: &number {type: float, python_module: array_api}, value: 2.718281828459045, doc: Euler's number.}
  array_api_pi: {<<: *number, value: 3.141592653589793, doc: Half a turn in radians.}
  array_api_inf: {<<: *number, value: inf, doc: Positive infinity.}
  array_api_nan: {<<: *number, value: nan, doc: Not a number.}
  array_api_bool: {<<: &dtype {type: ScalarType, python_module: array_api}, value: bool, doc: The dtype of truths.}
  array_api_int8: {<<: *dtype, value: int8, doc: The dtype `int8`.}
  array_api_int16: {<<: *dtype, value: int16, doc: The dtype `int16`.}
  array_api_int32: {<<: *dtype, value: int32, doc: The dtype `int32`.}
  array_api_int64: {<<: *dtype, value: int64, doc: The dtype `int64`.}
  array_api_uint8: {<<: *dtype, value: uint8, doc: The dtype `uint8`.}
  array_api_uint16: {<<: *dtype, value: uint16, doc: The dtype `uint16`.}
  array_api_uint32: {<<: *dtype, value: uint32, doc: The dtype `uint32`.}
  array_api_uint64: {<<: *dtype, value: uint64, doc: The dtype `uint64`.}
  array_api_float32: {<<: *dtype, value: float32, doc: The dtype `float32`.}
  array_api_float64: {<<: *dtype, value: float64, doc: The dtype `float64`.}
  array_api_complex64: {<<: *dtype, value: complex64, doc: The dtype `complex64`.}
  array_api_complex128: {<<: *dtype, value: complex128, doc: The dtype `complex128`.}
ops:
  - func: >-
      array_api_arange(Scalar start, /, Scalar? stop=None, Scalar step=1, *, ScalarType? dtype=None, Device? device=None) -> Tensor
    python_module: array_api
    equals: _standard.count(start, stop, step, dtype, device)
    doc: |
      Count from `start` in even steps that stop short of `stop`.

      Args:
          start: The first number. Alone, it is the end, and the first is 0.
          stop: The end.
          step: The distance between two numbers.

  - func: >-
      array_api_asarray(Data(a) obj, /, *, ScalarType? dtype=None, Device? device=None, bool? copy=None) -> Tensor(a|*)
    python_module: array_api
    dispatch: {CompositeExplicitAutograd: asarray}
    derivatives: {obj: grad}
    doc: |
      Give data as a tensor.

      Args:
          obj: A number, an array, a buffer, or nested sequences of those.

  - func: >-
      array_api_from_dlpack(DLPack(a) x, /, *, Device? device=None, bool? copy=None) -> Tensor(a|*)
    python_module: array_api
    dispatch: {CompositeExplicitAutograd: from_dlpack}
    doc: Take the array of another library.

  - func: >-
      array_api_empty(int[1] shape, *, ScalarType? dtype=None, Device? device=None) -> Tensor
    python_module: array_api
    equals: empty(shape, dtype=dtype, device=device)
    doc: Make a tensor whose elements are not set.

  - func: >-
      array_api_empty_like(Tensor x, /, *, ScalarType? dtype=None, Device? device=None) -> Tensor
    python_module: array_api
    equals: empty_like(x, dtype=dtype, device=device)
    doc: Make a tensor like `x`, whose elements are not set.

  - func: >-
      array_api_ones(int[1] shape, *, ScalarType? dtype=None, Device? device=None) -> Tensor
    python_module: array_api
    equals: ones(shape, dtype=dtype, device=device)
    doc: Make a tensor of ones.

  - func: >-
      array_api_ones_like(Tensor x, /, *, ScalarType? dtype=None, Device? device=None) -> Tensor
    python_module: array_api
    equals: ones_like(x, dtype=dtype, device=device)
    doc: Make a tensor like `x`, of ones.

  - func: >-
      array_api_zeros(int[1] shape, *, ScalarType? dtype=None, Device? device=None) -> Tensor
    python_module: array_api
    equals: zeros(shape, dtype=dtype, device=device)
    doc: Make a tensor of zeros.

  - func: >-
      array_api_zeros_like(Tensor x, /, *, ScalarType? dtype=None, Device? device=None) -> Tensor
    python_module: array_api
    equals: zeros_like(x, dtype=dtype, device=device)
    doc: Make a tensor like `x`, of zeros.

  - func: >-
      array_api_full(int[1] shape, Scalar fill_value, *, ScalarType? dtype=None, Device? device=None) -> Tensor
    python_module: array_api
    equals: full(shape, fill_value, dtype=dtype, device=device)
    doc: Make a tensor of one value.

  - func: >-
      array_api_full_like(Tensor x, /, Scalar fill_value, *, ScalarType? dtype=None, Device? device=None) -> Tensor
    python_module: array_api
    equals: full_like(x, fill_value, dtype=dtype, device=device)
    doc: Make a tensor like `x`, of one value.

  - func: >-
      array_api_eye(int n_rows, int? n_cols=None, /, *, int k=0, ScalarType? dtype=None, Device? device=None) -> Tensor
    python_module: array_api
    equals: _standard.eye(n_rows, n_rows if n_cols is None else n_cols, k, dtype, device)
    doc: |
      Make a matrix with ones on one diagonal.

      Args:
          n_rows: The number of rows.
          n_cols: The number of columns. None means as many.

  - func: >-
      array_api_linspace(Scalar start, Scalar stop, /, int num, *, ScalarType? dtype=None, Device? device=None, bool endpoint=True) -> Tensor
    python_module: array_api
    equals: linspace(start, stop, num + (not endpoint), dtype=dtype, device=device)[:num]
    doc: |
      Make evenly spaced numbers.

      Args:
          start: The first.
          stop: The end.
          num: How many.
          endpoint: Whether the end is the last of them.

  - func: array_api_meshgrid(Tensor... arrays, *, str indexing="xy") -> Tensor[]
    python_module: array_api
    choices: {indexing: [xy, ij]}
    equals: meshgrid(*arrays, indexing=indexing)
    doc: |
      See vectors as the coordinates of every point of a grid.

      Args:
          arrays: One vector for each dimension.
          indexing: `xy` swaps the first two dimensions.

  - func: array_api_meshgrid.none(*, str indexing="xy") -> Tensor[]
    python_module: array_api
    choices: {indexing: [xy, ij]}
    equals: ()

  - func: array_api_tril(Tensor x, /, *, int k=0) -> Tensor
    python_module: array_api
    equals: tril(x, k)
    doc: Put zeros above a diagonal of each matrix.

  - func: array_api_triu(Tensor x, /, *, int k=0) -> Tensor
    python_module: array_api
    equals: triu(x, k)
    doc: Put zeros below a diagonal of each matrix.

  - func: >-
      array_api_astype(Tensor x, ScalarType dtype, /, *, bool copy=True, Device? device=None) -> Tensor
    python_module: array_api
    equals: x.to(device, dtype, copy=copy)
    doc: |
      Convert the elements.

      Args:
          copy: False gives `x` itself if it is as asked.

  - func: array_api_can_cast(ScalarType from_, ScalarType to, /) -> bool
    python_module: array_api
    equals: _standard.can_cast(from_, to)
    doc: |
      Tell whether one dtype promotes to another of its kind.

      Args:
          from_: A dtype, or a tensor that has it.
          to: The other dtype.

  - func: array_api_can_cast.array(Tensor from_, ScalarType to, /) -> bool
    python_module: array_api
    equals: _standard.can_cast(from_.dtype, to)

  - func: array_api_finfo(ScalarType type, /) -> info.FloatInfo
    python_module: array_api
    equals: finfo(type)
    doc: |
      Give the limits of a floating-point or complex dtype.

      Args:
          type: The dtype, or a tensor that has it.

  - func: array_api_finfo.array(Tensor type, /) -> info.FloatInfo
    python_module: array_api
    equals: finfo(type.dtype)

  - func: array_api_iinfo(ScalarType type, /) -> info.IntInfo
    python_module: array_api
    equals: iinfo(type)
    doc: |
      Give the limits of an integer dtype.

      Args:
          type: The dtype, or a tensor that has it.

  - func: array_api_iinfo.array(Tensor type, /) -> info.IntInfo
    python_module: array_api
    equals: iinfo(type.dtype)

  - func: array_api_isdtype(ScalarType dtype, object kind) -> bool
    python_module: array_api
    equals: _standard.is_of_kind(dtype, kind)
    doc: |
      Tell whether a dtype is of a kind.

      Args:
          dtype: The dtype.
          kind: A dtype, one of the standard's names such as `integral`, or a tuple of those.

  - func: array_api_result_type(object... arrays_and_dtypes) -> ScalarType
    python_module: array_api
    equals: _standard.result_type(arrays_and_dtypes)
    doc: |
      Give the dtype to which operands are promoted.

      Args:
          arrays_and_dtypes: Tensors, dtypes and numbers, of which one must not be a number.

  - func: array_api___array_namespace_info__() -> info.Inspection
    python_module: array_api
    equals: _standard.inspection()
    doc: Give an object that tells the capabilities, dtypes and devices.

  - func: __array_namespace__(Tensor self, /, *, str? api_version=None) -> Module
    variants: method
    equals: _standard.namespace(api_version)
    doc: |
      Give `opsmith.array_api`.

      Args:
          api_version: The version of the standard, from 2021.12 to 2025.12. None means the newest.

  - func: to_device(Tensor self, Device device, /, *, None stream=None) -> Tensor
    variants: method
    equals: self.to(device)
    doc: |
      Copy the tensor to a device, or give it back itself if it is there.

      Args:
          device: That device.
          stream: Only None.
