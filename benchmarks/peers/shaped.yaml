library: shaped
arrays: [numpy]
args: {x: Rows., weight: A factor for each column.}
ops:
  - func: plain(Tensor x, Tensor weight) -> Tensor
    <<: &scaling
      dtypes: [float32]
      result: like(x)
      dispatch: {CPU: nothing}
      doc: Leave the result unset.
  - func: checked(Tensor x, Tensor weight) -> Tensor
    <<: *scaling
    shapes: {x: "[..., n]", weight: [n]}
