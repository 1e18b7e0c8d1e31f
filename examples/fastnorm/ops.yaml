library: fastnorm
arrays: [numpy, torch, opsmith, jax, cupy, dask]
doc: Row normalisation and a few helpers, for the arrays of NumPy, torch, JAX and others.
ops:
  - func: rms_norm(Tensor x, Tensor? weight=None, *, float eps=1e-6) -> Tensor
    dtypes: [float32, float64]
    shapes: {x: "[..., n]", weight: [n]}
    result: like(x)
    dispatch: {CPU: rms_norm_cpu, CUDA: rms_norm_cuda}
    autocast: float32
    derivatives:
      x, weight: rms_norm_backward(grad, x, weight, eps=eps)
    doc: |
      Scale each row by the inverse of its root mean square.

      A row $x$ of length $n$ becomes $w_i x_i / \sqrt{\epsilon + \sum_j x_j^2 / n}$.

      Args:
          x: Rows lie along the last dimension.
          weight: One factor per column.
          eps: Added to the mean square.

      Example:
          >>> fastnorm.rms_norm(np.full(2, 3.0), eps=0)
          array([1., 1.])

  - func: >-
      rms_norm_backward(Tensor grad, Tensor x, Tensor? weight=None, *, float eps=1e-6)
      -> (Tensor x, Tensor weight)
    dtypes: [float32, float64]
    shapes: {"grad, x": "[..., n]", weight: [n]}
    result:
      - like(x)
      - {shape: [n], fill: 0}
    dispatch: {CPU: rms_norm_backward_cpu, CUDA: rms_norm_backward_cuda}
    doc: |
      Give the gradients of the inputs of `rms_norm`, in one pass.

      Args:
          grad: The gradient of its result.
          x: Its first input.
          weight: Its factors. None counts as ones.
          eps: What it added to the mean square.

      Example:
          >>> fastnorm.rms_norm_backward(np.array([1.0, 0.0]), np.ones(2), eps=0)
          RmsNormBackwardResult(x=array([ 0.5, -0.5]), weight=array([1., 0.]))

  - func: size(Tensor x, None dim=None) -> Size
    doc: |
      Give the length of every dimension, or of one.

      Args:
          x: The array to measure.
          dim: The dimension to measure, counted from the end if negative. None means all.

      Example:
          >>> fastnorm.size(np.zeros((2, 3)))
          fastnorm.Size([2, 3])
          >>> fastnorm.size(np.zeros((2, 3)), -1)
          3
  - func: size.int(Tensor x, int dim) -> int

  - func: minmax(Tensor x, int dim, bool keepdim=False) -> (Tensor min, Tensor max)
    dtypes: [float32, float64]
    result: reduce(x, dim, keepdim)
    dispatch: {CPU: minmax_cpu}
    derivatives:
      x: minmax_backward(grad.min, grad.max, x, dim)
    doc: |
      Find the least and the greatest element along a dimension, in one pass.

      Both are NaN where any element is.

      Args:
          x: The array to search.
          dim: The dimension to search along. It must not be empty.
          keepdim: Whether the results keep that dimension, with length 1.

      Example:
          >>> fastnorm.minmax(np.array([[1.0, 5.0], [4.0, 2.0]]), 0)
          MinmaxResult(min=array([1., 2.]), max=array([4., 5.]))

  - func: minmax_backward(Tensor of_min, Tensor of_max, Tensor x, int dim) -> Tensor
    dtypes: [float32, float64]
    result: like(x)
    dispatch: {CPU: minmax_backward_cpu}
    doc: |
      Give the gradient of the input of `minmax`. Of elements that tie, the first gets it.

      Args:
          of_min: The gradient of its least elements.
          of_max: The gradient of its greatest elements.
          x: Its input.
          dim: The dimension that it searched along.

      Example:
          >>> fastnorm.minmax_backward(np.array(1.0), np.array(2.0), np.array([5.0, 4.0, 3.0]), 0)
          array([2., 0., 1.])

  - func: pad(Tensor x, int width, str mode="constant") -> Tensor
    dtypes: [float32, float64]
    shapes: {x: "[..., n]"}
    result: "[..., n + 2 * width]"
    choices: {mode: [constant, edge]}
    dispatch: {CPU: pad_cpu}
    derivatives:
      x: unpad(grad, width, mode)
    doc: |
      Lengthen both ends of the last dimension.

      Args:
          x: The array to pad.
          width: How many elements to add at each end.
          mode: `"constant"` adds zeros, and `"edge"` repeats the nearest element.

      Example:
          >>> fastnorm.pad(np.array([1.0, 2.0]), 1, "edge")
          array([1., 1., 2., 2.])

  - func: unpad(Tensor x, int width, str mode="constant") -> Tensor
    dtypes: [float32, float64]
    shapes: {x: "[..., n]"}
    result: "[..., n - 2 * width]"
    choices: {mode: [constant, edge]}
    dispatch: {CPU: unpad_cpu}
    derivatives:
      x: pad(grad, width, mode)
    doc: |
      Shorten both ends of the last dimension. This and `pad` are each other's gradient.

      Args:
          x: The array to shorten.
          width: How many elements to take from each end.
          mode: `"constant"` drops them, and `"edge"` adds them to the nearest element that stays.

      Example:
          >>> fastnorm.unpad(np.array([1.0, 2.0, 3.0, 4.0]), 1, "edge")
          array([3., 7.])

  - func: scale_(Tensor(a!) x, float factor) -> Tensor(a!)
    dtypes: [float32, float64]
    dispatch: {CPU: scale_cpu}
    derivatives: {x: grad * factor}
    doc: |
      Multiply every element by a number, in place.

      Args:
          x: The array to change.
          factor: What to multiply by.

      Returns:
          `x` itself.

      Example:
          >>> x = np.ones(2)
          >>> fastnorm.scale_(x, 3) is x
          True
          >>> x
          array([3., 3.])

  - func: get_num_threads() -> int
    doc: Give the most threads that a kernel uses.

  - func: set_num_threads(int count, /) -> ()
    doc: |
      Set the most threads that a kernel uses.

      On torch's tensors it also uses no more than `torch.get_num_threads()`.

      Args:
          count: From 1 to 1024.
