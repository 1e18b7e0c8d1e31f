# The Python array API standard, version 2025.12. Each entry is another spelling of operators that exist.
args:
  x: The values.
  x1: The first operand.
  x2: The second operand.
  axis: The axes to reduce. None means all, and an empty tuple none.
  keepdims: Keeps each reduced axis, with the length 1.
  dtype: The type of the result. None means that of `x`, but 64 bits for integers.
ops:
  - func: array_api_max(Tensor x, /, *, int[1]? axis=None, bool keepdims=False) -> Tensor
    python_module: array_api
    equals: amax(*_standard.reduced(x, axis, keepdims))
    doc: Give the greatest element, or NaN.

  - func: array_api_min(Tensor x, /, *, int[1]? axis=None, bool keepdims=False) -> Tensor
    python_module: array_api
    equals: amin(*_standard.reduced(x, axis, keepdims))
    doc: Give the least element, or NaN.

  - func: array_api_mean(Tensor x, /, *, int[1]? axis=None, bool keepdims=False) -> Tensor
    python_module: array_api
    equals: mean(*_standard.reduced(x, axis, keepdims))
    doc: Give the mean.

  - func: array_api_all(Tensor x, /, *, int[1]? axis=None, bool keepdims=False) -> Tensor
    python_module: array_api
    equals: all(x != 0, axis, keepdims)
    doc: Tell whether no element is 0.

  - func: array_api_any(Tensor x, /, *, int[1]? axis=None, bool keepdims=False) -> Tensor
    python_module: array_api
    equals: any(x != 0, axis, keepdims)
    doc: Tell whether some element is not 0.

  - func: >-
      array_api_sum(Tensor x, /, *, int[1]? axis=None, ScalarType? dtype=None, bool keepdims=False) -> Tensor
    python_module: array_api
    equals: sum(*_standard.reduced(x, axis, keepdims), dtype=_standard.total_dtype(x, dtype))
    doc: Add up the elements.

  - func: >-
      array_api_cumulative_sum(Tensor x, /, *, int? axis=None, ScalarType? dtype=None, bool include_initial=False) -> Tensor
    python_module: array_api
    equals: >-
      cumsum(*_standard.started(x, axis, 0 if include_initial else None), dtype=_standard.total_dtype(x, dtype))
    doc: |
      Give the running totals along an axis.

      Args:
          axis: It may be None for a vector.
          include_initial: Starts with 0.

  - func: >-
      array_api_prod(Tensor x, /, *, int[1]? axis=None, ScalarType? dtype=None, bool keepdims=False) -> Tensor
    python_module: array_api
    equals: prod(*_standard.reduced(x, axis, keepdims), dtype=_standard.total_dtype(x, dtype))
    doc: Multiply the elements together.

  - func: >-
      array_api_cumulative_prod(Tensor x, /, *, int? axis=None, ScalarType? dtype=None, bool include_initial=False) -> Tensor
    python_module: array_api
    equals: >-
      cumprod(*_standard.started(x, axis, 1 if include_initial else None), dtype=_standard.total_dtype(x, dtype))
    doc: |
      Give the running products along an axis.

      Args:
          axis: It may be None for a vector.
          include_initial: Starts with 1.

  - func: >-
      array_api_var(Tensor x, /, *, int[1]? axis=None, float correction=0, bool keepdims=False) -> Tensor
    python_module: array_api
    equals: >-
      var(*_standard.reduced(x, axis, keepdims)[:2], correction=correction, keepdim=keepdims and axis != ())
    doc: |
      Give the variance.

      Args:
          correction: What to take off the number of elements.

  - func: >-
      array_api_std(Tensor x, /, *, int[1]? axis=None, float correction=0, bool keepdims=False) -> Tensor
    python_module: array_api
    equals: >-
      std(*_standard.reduced(x, axis, keepdims)[:2], correction=correction, keepdim=keepdims and axis != ())
    doc: |
      Give the standard deviation.

      Args:
          correction: What to take off the number of elements.

  - func: >-
      array_api_count_nonzero(Tensor x, /, *, int[1]? axis=None, bool keepdims=False) -> Tensor
    python_module: array_api
    equals: sum(*_standard.reduced(x != 0, axis, keepdims))
    doc: Count the elements that are not 0.

  - func: array_api_argmax(Tensor x, /, *, int? axis=None, bool keepdims=False) -> Tensor
    python_module: array_api
    equals: argmax(x, axis, keepdims)
    doc: |
      Give the index of the first greatest element.

      Args:
          axis: None takes the elements as one row.

  - func: array_api_argmin(Tensor x, /, *, int? axis=None, bool keepdims=False) -> Tensor
    python_module: array_api
    equals: argmin(x, axis, keepdims)
    doc: |
      Give the index of the first least element.

      Args:
          axis: None takes the elements as one row.

  - func: >-
      array_api_diff(Tensor x, /, *, int axis=-1, int n=1, Tensor? prepend=None, Tensor? append=None) -> Tensor
    python_module: array_api
    equals: diff(x, n, axis, prepend, append)
    doc: |
      Subtract each element from the next.

      Args:
          axis: The axis to work along.
          n: How many times.
          prepend: What to join before `x` first.
          append: What to join after it.

  - func: array_api_matmul(Tensor x1, Tensor x2, /) -> Tensor
    python_module: array_api
    equals: matmul(*_standard.promoted(x1, x2))
    doc: Multiply matrices.

  - func: array_api_tensordot(Tensor x1, Tensor x2, /, *, int axes=2) -> Tensor
    python_module: array_api
    equals: tensordot(*_standard.promoted(x1, x2), axes)
    doc: |
      Multiply, and add up over pairs of axes.

      Args:
          axes: How many last axes of `x1` meet as many first ones of `x2`, or a list for each.

  - func: array_api_tensordot.lists(Tensor x1, Tensor x2, /, *, int[][] axes) -> Tensor
    python_module: array_api
    equals: tensordot(*_standard.promoted(x1, x2), axes)

  - func: array_api_vecdot(Tensor x1, Tensor x2, /, *, int axis=-1) -> Tensor
    python_module: array_api
    equals: _standard.vecdot(*_standard.promoted(x1, x2), axis)
    doc: |
      Take the dot products of the vectors along an axis, with `x1` conjugated.

      Args:
          axis: That axis, which is not broadcast.

  - func: >-
      array_api_sort(Tensor x, /, *, int axis=-1, bool descending=False, bool stable=True) -> Tensor
    python_module: array_api
    equals: sort(x, axis, descending).values
    doc: |
      Sort the elements.

      Args:
          axis: The axis to sort along.
          descending: Puts the greatest first.
          stable: Has no effect, since every sort is stable.

  - func: >-
      array_api_argsort(Tensor x, /, *, int axis=-1, bool descending=False, bool stable=True) -> Tensor
    python_module: array_api
    equals: argsort(x, axis, descending)
    doc: |
      Give the indices that sort the elements.

      Args:
          axis: The axis to sort along.
          descending: Puts the greatest first.
          stable: Has no effect, since every sort is stable.

  - func: >-
      array_api_searchsorted(Tensor x1, TensorOrScalar x2, /, *, str side="left", Tensor? sorter=None) -> Tensor
    python_module: array_api
    choices: {side: [left, right]}
    equals: searchsorted(*_standard.promoted(x1, x2), right=side == "right", sorter=sorter)
    doc: |
      Find where each element of `x2` would go in the sorted vector `x1`.

      Args:
          side: On which side of equal elements.
          sorter: The indices that sort `x1`, if that is not sorted.

  - func: >-
      array_api_isin(TensorOrScalar x1, TensorOrScalar x2, /, *, bool invert=False) -> Tensor
    python_module: array_api
    equals: isin(*_standard.promoted(x1, x2), invert=invert)
    doc: |
      Tell which elements of `x1` are in `x2`.

      Args:
          invert: Tells which are not.

  - func: >-
      array_api_unique_all(Tensor x, /) -> (Tensor values, Tensor indices, Tensor inverse_indices, Tensor counts)
    python_module: array_api
    equals: _sets.unique(x)
    doc: Give the distinct elements, where each first occurs, which one each element is, and their counts.

  - func: array_api_unique_counts(Tensor x, /) -> (Tensor values, Tensor counts)
    python_module: array_api
    equals: unique(x, return_counts=True)
    doc: Give the distinct elements, and how often each occurs.

  - func: array_api_unique_inverse(Tensor x, /) -> (Tensor values, Tensor inverse_indices)
    python_module: array_api
    equals: unique(x, return_inverse=True)
    doc: Give the distinct elements, and which one each element is.

  - func: array_api_unique_values(Tensor x, /) -> Tensor
    python_module: array_api
    equals: unique(x)
    doc: Give the distinct elements in ascending order.
