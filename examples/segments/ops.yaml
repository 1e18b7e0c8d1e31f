library: segments
arrays: [numpy, torch, opsmith]
doc: Maxima of segments, and the suppression of overlapping boxes.
ops:
  - func: >-
      scatter_max(Tensor src, Tensor index, int dim=-1, Tensor(a!)? out=None, int? dim_size=None)
      -> (Tensor(a!), Tensor)
    dtypes:
      src, out: [float16, bfloat16, float32, float64, int32, int64]
      index: [int64]
    result:
      - resize(src, dim, out.shape[dim] or dim_size or dynamic(), fill=0)
      - resize(src, dim, out.shape[dim] or dim_size or dynamic(), dtype=int64, fill=src.shape[dim])
    dispatch: {CPU: scatter_max_cpu, CUDA: scatter_max_cuda}
    derivatives:
      src: scatter_max_backward(grad[0], result[1], dim, src.shape[dim])
      out: grad[0] * (result[1] == src.shape[dim])
    doc: |
      Find the greatest element of each segment, and where it lies.

      Args:
          src: The elements.
          index: The segment of each element along `dim`. With one dimension it lies along `dim`,
              and else it has the first dimensions of `src`. It is broadcast to the shape of `src`.
          dim: The dimension that the segments divide.
          out: Maxima so far, which are raised in place.
          dim_size: The number of segments, if there is no `out`. None means up to the last index.

      Returns:
          The maxima, and the first position of each along `dim`. Where no element has set a
          maximum, that is 0 or what `out` had, and its position is the length of `dim`.

      Example:
          >>> segments.scatter_max(np.array([1.0, 5.0, 3.0]), np.array([2, 0, 2]))
          (array([5., 0., 3.]), array([1, 3, 2]))

  - func: scatter_max_backward(Tensor grad, Tensor positions, int dim, int length) -> Tensor
    dtypes:
      grad: [float16, bfloat16, float32, float64]
      positions: [int64]
    shapes: {"grad, positions": "[...]"}
    result: resize(grad, dim, length, fill=0)
    dispatch: {CPU: scatter_max_backward_cpu, CUDA: scatter_max_backward_cuda}
    doc: |
      Give the gradient of the `src` of `scatter_max`.

      Args:
          grad: The gradient of its maxima.
          positions: Its second result. Any that is not within `length` is passed over.
          dim: Its dimension.
          length: The length of `src` in that dimension.

      Example:
          >>> segments.scatter_max_backward(np.array([1.0, 2.0, 4.0]), np.array([1, 3, 2]), 0, 3)
          array([0., 1., 4.])

  - func: nms(Tensor boxes, Tensor scores, float iou_threshold) -> Tensor
    dtypes: [float32, float64]
    shapes: {boxes: [n, 4], scores: [n]}
    result: {shape: "[dynamic(max=n)]", dtype: int64}
    dispatch: {CPU: nms_cpu, CUDA: nms_cuda}
    derivatives: none
    doc: |
      Keep each box that no kept box with a better score overlaps too much.

      Args:
          boxes: The corners of each: left, top, right and bottom.
          scores: The score of each. Of equal ones the earlier is better, and NaN is the best.
          iou_threshold: The greatest overlap allowed, as intersection over union.

      Returns:
          The positions of the kept boxes, the best first.

      Example:
          >>> boxes = np.array([[0.0, 0, 2, 2], [0, 0, 2, 3], [5, 5, 6, 6]])
          >>> segments.nms(boxes, np.array([0.7, 0.9, 0.8]), 0.5)
          array([1, 2])
