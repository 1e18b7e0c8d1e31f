# What the pages say. test_pages.py builds the library from other declarations, for each operator whose
# name says so, and the formulas are wrong as they stand here.
library: untrue
arrays: [torch]
args: {x: The input.}
ops:
  - {func: "fewer_dtypes(Tensor x) -> Tensor", dtypes: [float32, float64], result: like(x), doc: A.}
  - {func: "more_dtypes(Tensor x) -> Tensor", dtypes: [float32], result: like(x), doc: A.}
  - {func: "any_shape(Tensor x) -> Tensor", shapes: {x: [n, 2]}, result: "[n, 2]", doc: A.}
  - {func: "other_result(Tensor x) -> Tensor", shapes: {x: [n]}, result: "[n]", doc: A.}
  - {func: "no_kernel(Tensor x) -> Tensor", result: like(x), doc: A.}
  - func: no_gradient(Tensor x) -> Tensor
    <<: &twice {dtypes: [float32, float64], result: like(x), dispatch: {CPU: twice}, doc: A.}
    derivatives: {x: 2.0 * grad}
  - {func: "right_formula(Tensor x) -> Tensor", <<: *twice, derivatives: {x: grad * 2}}
  - {func: "wrong_formula(Tensor x) -> Tensor", <<: *twice, derivatives: {x: grad * 2.1}}
  - {func: "wrong_below_zero(Tensor x) -> Tensor", <<: *twice, derivatives: {x: grad * 2 * x.sign()}}
