args:
  data: A number, an array of any library, a buffer, or nested sequences of those.
  dtype: The type of the elements. None means that of the data.
  device: Where to allocate. None means the device of the tensor or array, or else the CPU.
  pin_memory: Must be False. There is no pinned memory.
  requires_grad: Whether gradients are to be computed for the new tensor.
ops:
  - func: __init__.empty() -> Tensor
    variants: constructor
    dispatch: {CompositeExplicitAutograd: construct_empty}
    doc: |
      Build a tensor of the default dtype: without elements, of a given shape, or from a copy of data.

      A `Size` is data like any other sequence. `tensor` and `empty` say more plainly what is meant.

      Args:
          size: The length of each dimension. The elements are left unset.
          dtype: The type of the elements. None means the default dtype.

      Example:
          >>> opsmith.Tensor([[1, 2], [3, 4]])
          tensor([[1., 2.],
                  [3., 4.]])
          >>> opsmith.Tensor(2, 3).shape
          opsmith.Size([2, 3])
  - func: __init__.sized(int... size, *, ScalarType? dtype=None, Device? device=None) -> Tensor
    variants: constructor
    dispatch: {CompositeExplicitAutograd: construct_sized}
  - func: __init__(Data data, *, ScalarType? dtype=None, Device? device=None) -> Tensor
    variants: constructor
    dispatch: {CompositeExplicitAutograd: construct}

  - func: >-
      tensor(Data data, ScalarType? dtype=None, Device? device=None, *, bool pin_memory=False,
      bool requires_grad=False) -> Tensor(*)
    derivatives: none
    doc: |
      Build a tensor from a copy of data.

      A Python int counts as `int64`, or `uint64` if it is too large for that, and a Python float as
      the default dtype. Arrays and NumPy's scalars count as their own dtypes, whatever their byte
      order and strides. An array is converted to `dtype` as by `Tensor.to`.

      Raises:
          ValueError: The sequences are ragged, a number does not fit in `dtype`, or an array has a
              dtype that Opsmith lacks.

      Example:
          >>> opsmith.tensor([[1, 2], range(2)])
          tensor([[1, 2],
                  [0, 1]])
          >>> opsmith.tensor(np.float64(0.5))
          tensor(0.5000, dtype=opsmith.float64)

  - func: as_tensor(Data(a) data, ScalarType? dtype=None, Device? device=None) -> Tensor(a|*)
    derivatives: {data: grad}
    doc: |
      Give data as a tensor, which shares its memory if it is an array of the right dtype.

      A tensor that needs no conversion is returned itself. Anything else is read as by `tensor`.

      Example:
          >>> array = np.zeros(2)
          >>> _ = opsmith.as_tensor(array).fill_(7)
          >>> array
          array([7., 7.])

  - func: >-
      asarray(Data(a) obj, *, ScalarType? dtype=None, Device? device=None, bool? copy=None,
      None requires_grad=None) -> Tensor(a|*)
    derivatives: {obj: grad}
    doc: |
      Give data as a tensor, with a say in whether it is copied.

      A buffer has the dtype that its format names. To read its bytes as another, use `frombuffer`.

      Args:
          obj: A number, an array of any library, a buffer, or nested sequences of those.
          copy: True always copies, False raises where a copy is needed, and None shares if it can.
          requires_grad: Whether the result requires grad. None means that it does if `obj` does.
              `obj` itself is never changed.

      Example:
          >>> import array
          >>> opsmith.asarray(array.array("i", [1, 2]), copy=False)
          tensor([1, 2], dtype=opsmith.int32)
  - func: >-
      asarray.requires_grad(Data(a) obj, *, ScalarType? dtype=None, Device? device=None,
      bool? copy=None, bool requires_grad) -> Tensor(a|*)
    derivatives: {obj: grad}

  - func: from_numpy(ndarray(a) array, /) -> Tensor(a)
    dispatch: {CompositeExplicitAutograd: share}
    doc: |
      View a NumPy array as a tensor, without a copy.

      The tensor keeps the array alive, and is read-only if the array is. Memory in a foreign byte
      order, or not aligned for its dtype, cannot be shared: the tensor is then a read-only copy.

      Args:
          array: An array with any strides.

      Example:
          >>> array = np.zeros(2)
          >>> t = opsmith.from_numpy(array)
          >>> array[0] = 7
          >>> t
          tensor([7., 0.], dtype=opsmith.float64)

  - func: from_dlpack(DLPack(a) source, /, *, Device? device=None, bool? copy=None) -> Tensor(a|*)
    doc: |
      View another library's array as a tensor, or copy it.

      A view keeps the memory alive, and is read-only if the source says that it is.

      Args:
          source: An array that has a `__dlpack__` method. On a device, the current stream waits
              for the work that produces it.
          device: Where the tensor is to be. None means where the array is.
          copy: True always copies, False raises where a copy is needed, and None shares if it can.

      Example:
          >>> opsmith.from_dlpack(np.arange(3)[::-1])
          tensor([2, 1, 0])

  - func: >-
      frombuffer(Buffer(a) buffer, *, ScalarType dtype, int count=-1, int offset=0,
      bool requires_grad=False) -> Tensor(a)
    doc: |
      View the bytes of a buffer as one dimension of elements, without a copy.

      The tensor keeps the buffer alive and at its size, and is read-only if the buffer is. If the
      first element is not aligned for `dtype`, the tensor is a read-only copy.

      Args:
          buffer: Contiguous memory, in the machine's byte order.
          dtype: What to read the bytes as.
          count: How many elements to take. -1 means all that follow `offset`.
          offset: How many bytes to skip.

      Example:
          >>> opsmith.frombuffer(b"abc", dtype=opsmith.uint8, offset=1)
          tensor([98, 99], dtype=opsmith.uint8)

  - func: >-
      new_tensor(Tensor self, Data data, ScalarType? dtype=None, Device? device=None, *,
      bool pin_memory=False, bool requires_grad=False) -> Tensor(*)
    variants: method
    derivatives: none
    doc: |
      Build a tensor from a copy of data, with this tensor's dtype.

      Args:
          dtype: The type of the elements. None means this tensor's.

      Example:
          >>> opsmith.zeros(1, dtype=opsmith.int8).new_tensor([1, 2])
          tensor([1, 2], dtype=opsmith.int8)

  - func: new.empty(Tensor self, *, Device? device=None) -> Tensor(*)
    variants: method
    dispatch: {CompositeExplicitAutograd: new_without_elements}
    derivatives: none
    doc: |
      Build a tensor of this one's dtype: without elements, of a given shape, or from a copy of data.

      Args:
          size: The length of each dimension. The elements are left unset.

      Example:
          >>> t = opsmith.tensor([1, 2])
          >>> t.new([3.0]), t.new(2, 3).shape, t.new(t.shape).shape
          (tensor([3]), opsmith.Size([2, 3]), opsmith.Size([2]))
  - func: new.sized(Tensor self, int... size, *, Device? device=None) -> Tensor(*)
    variants: method
    derivatives: none
  - func: new.shaped(Tensor self, Size size, *, Device? device=None) -> Tensor(*)
    variants: method
    derivatives: none
  - func: new.data(Tensor self, Data data, *, Device? device=None) -> Tensor(*)
    variants: method
    derivatives: none
