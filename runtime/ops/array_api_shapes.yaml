# The Python array API standard, version 2025.12. Each entry is another spelling of operators that exist.
args:
  x: Any tensor.
  arrays: The tensors.
  axis: The axis or axes to work along.
  shape: The length of each dimension.
  indices: The positions, counted from the end if negative.
ops:
  - func: array_api_take(Tensor x, Tensor indices, /, *, int? axis=None) -> Tensor
    python_module: array_api
    equals: _standard.take(x, indices, axis)
    doc: |
      Select along an axis.

      Args:
          axis: It may be None for a vector.

  - func: array_api_take_along_axis(Tensor x, Tensor indices, /, *, int axis=-1) -> Tensor
    python_module: array_api
    equals: take_along_dim(x, indices, axis)
    doc: Select other elements in each line along an axis.

  - func: array_api_broadcast_arrays(Tensor... arrays) -> Tensor[]
    python_module: array_api
    equals: broadcast_tensors(*arrays)
    doc: See tensors with their common shape.

  - func: array_api_broadcast_arrays.none() -> Tensor[]
    python_module: array_api
    equals: ()

  - func: array_api_broadcast_shapes(int[]... shapes) -> int[]
    python_module: array_api
    equals: broadcast_shapes(*shapes)
    doc: |
      Give the shape to which several others broadcast.

      Args:
          shapes: Those shapes.

  - func: array_api_broadcast_shapes.none() -> int[]
    python_module: array_api
    equals: ()

  - func: array_api_broadcast_to(Tensor x, /, int[] shape) -> Tensor
    python_module: array_api
    equals: broadcast_to(x, shape)
    doc: See a tensor broadcast to a shape.

  - func: array_api_concat(Tensor[] arrays, /, *, int? axis=0) -> Tensor
    python_module: array_api
    equals: cat(_standard.flattened(arrays)) if axis is None else cat(arrays, axis)
    doc: |
      Join tensors along an axis that they have.

      Args:
          axis: None flattens them first.

  - func: array_api_expand_dims(Tensor x, /, int[1] axis=0) -> Tensor
    python_module: array_api
    equals: _standard.expand_dims(x, axis)
    doc: |
      See a tensor with more axes, of length 1.

      Args:
          axis: Their places in the result.

  - func: array_api_flip(Tensor x, /, *, int[1]? axis=None) -> Tensor
    python_module: array_api
    equals: flip(x, _standard.axes(x, axis))
    doc: |
      Reverse the elements along some axes.

      Args:
          axis: None means all.

  - func: array_api_moveaxis(Tensor x, int[1] source, int[1] destination, /) -> Tensor
    python_module: array_api
    equals: movedim(x, source, destination)
    doc: |
      See a tensor with some axes moved.

      Args:
          source: Where they are.
          destination: Where they go.

  - func: array_api_permute_dims(Tensor x, /, int[] axes) -> Tensor
    python_module: array_api
    equals: permute(x, axes)
    doc: |
      See a tensor with its axes in another order.

      Args:
          axes: That order.

  - func: array_api_matrix_transpose(Tensor x, /) -> Tensor
    python_module: array_api
    equals: x.mT
    doc: See each matrix transposed.

  - func: array_api_repeat(Tensor x, int repeats, /, *, int? axis=None) -> Tensor
    python_module: array_api
    equals: repeat_interleave(x, repeats, axis)
    doc: |
      Repeat each element in its place.

      Args:
          repeats: How often: one number, or one for each index along the axis.
          axis: None flattens the tensor first.

  - func: array_api_repeat.each(Tensor x, Tensor repeats, /, *, int? axis=None) -> Tensor
    python_module: array_api
    equals: repeat_interleave(x, repeats, axis)

  - func: array_api_reshape(Tensor x, /, int[1] shape, *, bool? copy=None) -> Tensor
    python_module: array_api
    equals: >-
      reshape(x, shape) if copy is None else reshape(clone(x), shape) if copy else x.view(shape)
    doc: |
      Give the elements another shape.

      Args:
          shape: One length may be -1.
          copy: True always copies, False never does, and None copies only if it must.

  - func: array_api_roll(Tensor x, /, int[1] shift, *, int[1]? axis=None) -> Tensor
    python_module: array_api
    equals: _standard.roll(x, shift, axis)
    doc: |
      Shift the elements, and bring those that fall off back at the other end.

      Args:
          shift: How far: one number, or one for each axis.
          axis: None rolls the flattened tensor.

  - func: array_api_squeeze(Tensor x, /, int[1] axis) -> Tensor
    python_module: array_api
    equals: _standard.squeeze(x, axis)
    doc: See a tensor without some axes, which must have the length 1.

  - func: array_api_stack(Tensor[] arrays, /, *, int axis=0) -> Tensor
    python_module: array_api
    equals: stack(arrays, axis)
    doc: Join tensors along a new axis.

  - func: array_api_tile(Tensor x, int[] repetitions, /) -> Tensor
    python_module: array_api
    equals: tile(x, repetitions)
    doc: |
      Copy the whole tensor several times.

      Args:
          repetitions: How often, for each of the last axes.

  - func: array_api_unstack(Tensor x, /, *, int axis=0) -> Tensor[]
    python_module: array_api
    equals: unbind(x, axis)
    doc: Take a tensor apart along an axis.

  - func: array_api_nonzero(Tensor x, /) -> Tensor[]
    python_module: array_api
    equals: _standard.nonzero(x)
    doc: Give the indices of the elements that are not 0, for each axis.

  - func: array_api_where(Tensor condition, TensorOrScalar x1, TensorOrScalar x2, /) -> Tensor
    python_module: array_api
    equals: where(condition != 0, *_standard.promoted(x1, x2))
    doc: |
      Choose between two operands.

      Args:
          condition: Where to take the first.
          x1: The first.
          x2: The second.
