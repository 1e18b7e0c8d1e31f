library: nanstats
arrays: [numpy]
conventions: numpy
doc: Statistics that skip NaN, and moving windows.
args:
  a: The numbers.
  window: How many elements a window holds. It ends at the element whose result it gives.
  min_count: A window with fewer numbers than this gives NaN. None means `window`.
ops:
  - func: nansum(Tensor a, int? axis=None) -> Tensor
    dtypes:
      a: &numbers [int64, int32, float16, float32, float64]
      widened(a.dtype): [int64, float16, float32, float64]
    result: reduce(a, axis, dtype=widened(a.dtype))
    doc: |
      Add the elements that are not NaN.

      Args:
          axis: The axis to add along. None means all.

      Example:
          >>> nanstats.nansum([1, np.nan, 2])
          np.float64(3.0)

  - func: nanmean(Tensor a, int? axis=None) -> Tensor
    dtypes: &to_floats {a: *numbers, floating(a.dtype): [float16, float32, float64]}
    result: &one_float reduce(a, axis, dtype=floating(a.dtype))
    doc: |
      Average the elements that are not NaN. The mean of none is NaN.

      Args:
          axis: The axis to average along. None means all.

      Example:
          >>> nanstats.nanmean([[1, np.nan], [2, 5]], axis=0)
          array([1.5, 5. ])

  - func: nanmedian(Tensor a, int? axis=None) -> Tensor
    dtypes: *to_floats
    result: *one_float
    doc: |
      Find the median of the elements that are not NaN. The median of none is NaN.

      Args:
          axis: The axis to search along. None means all.

      Example:
          >>> nanstats.nanmedian([7, np.nan, 1, 2, 4])
          np.float64(3.0)

  - func: nanargmax(Tensor a, int? axis=None) -> Tensor
    dtypes: *numbers
    result: reduce(a, axis, dtype=int64)
    doc: |
      Find the position of the greatest element that is not NaN. Of several, it is the first.

      Args:
          axis: The axis to search along. With None, positions count through the flattened array.

      Raises:
          ValueError: If there is no such element.

      Example:
          >>> nanstats.nanargmax([np.nan, 4, 9, 9])
          np.int64(2)

  - func: move_sum(Tensor a, int window, int? min_count=None, int axis=-1) -> Tensor
    <<: &moving
      dtypes: *to_floats
      shapes: {a: "[..., n]"}
      result: like(a, dtype=floating(a.dtype))
    doc: |
      Add the elements of each window that are not NaN.

      The sum is a running one, so the rounding of a huge element stays after it has left.

      Args:
          axis: The axis that the window moves along.

      Example:
          >>> nanstats.move_sum([1, 2, np.nan, 4], 2, min_count=1)
          array([1., 3., 2., 4.])

  - func: move_mean(Tensor a, int window, int? min_count=None, int axis=-1) -> Tensor
    <<: *moving
    doc: |
      Average the elements of each window that are not NaN. It rounds as `move_sum` does.

      Args:
          axis: The axis that the window moves along.

      Example:
          >>> nanstats.move_mean([1, 2, 4], 2)
          array([nan, 1.5, 3. ])

  - func: move_max(Tensor a, int window, int? min_count=None, int axis=-1) -> Tensor
    <<: *moving
    doc: |
      Find the greatest element of each window that is not NaN.

      Args:
          axis: The axis that the window moves along.

      Example:
          >>> nanstats.move_max([3, 1, 2, 0], 2)
          array([nan,  3.,  2.,  2.])

  - func: rankdata(Tensor a, None axis=None) -> Tensor
    dtypes: *numbers
    result: {shape: "[a.numel()]", dtype: float64}
    doc: |
      Rank the elements from 1 up. Equal ones share the mean of their ranks, and NaNs come last.

      Args:
          axis: The axis to rank along. None ranks the flattened array.

      Example:
          >>> nanstats.rankdata([0, 2, 3, 2])
          array([1. , 2.5, 4. , 2.5])
  - func: rankdata.along(Tensor a, int axis) -> Tensor
    dtypes: *numbers
    shapes: {a: "[..., n]"}
    result: like(a, dtype=float64)
