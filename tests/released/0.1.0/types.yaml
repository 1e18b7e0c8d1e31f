args: {x: Any., y: Any., z: Any., device: Any., layout: Any., format: Any.}
ops:
  - {func: "from_nested(Nested x) -> Nested", doc: Copy.}
  - {func: "from_data(Data x) -> ndarray", doc: Copy.}
  - {func: "from_buffer(Buffer x) -> ndarray", doc: View.}
  - {func: "from_array(ndarray x) -> DLPack", doc: View.}
  - {func: "from_producer(DLPack x) -> Size", doc: Give the shape.}
  - {func: "halved(Scalar x) -> Scalar", doc: Halve a float.}
  - {func: "first_of(float[] x, str y, bool? z=None) -> (float?, str, bool)", doc: Give back.}
  - func: placed(Device device, Layout layout, MemoryFormat format) -> (Device, Layout, MemoryFormat)
    doc: Give back.
  - func: counted(Tensor[] x, TensorOrScalar y, int[2] z) -> Tensor
    result: {shape: counted_shape, dtype: counted_dtype(...), strides: counted_strides}
    doc: Fill with the number of arrays.
  - {func: "ones(Size x) -> Tensor(*)", doc: Make ones.}
  - {func: "fail(int x) -> ()", doc: Raise.}
