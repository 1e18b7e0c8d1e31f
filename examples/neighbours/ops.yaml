library: neighbours
arrays: [numpy, torch]
conventions: numpy
doc: Nearest neighbours by a k-d tree.

constants:
  MAX_DIMS: {type: int, value: 64, doc: The most coordinates that a point can have.}

enums:
  Metric:
    values: [euclidean, manhattan]
    doc: |
      How distance is measured.

      Attributes:
          euclidean: In a straight line.
          manhattan: Along the axes.

structs:
  Options:
    fields: [int leaf_size=16, Metric metric=euclidean]
    doc: |
      How a tree is built.

      Attributes:
          leaf_size: The most points that are searched one by one.
          metric: The distance.

classes:
  KDTree: {doc: "Points, arranged for finding neighbours."}

ops:
  - func: __init__(Tensor points, Options options=Options()) -> KDTree
    variants: constructor
    dtypes: [float64]
    shapes: {points: [n, d]}
    dispatch: {CPU: build}
    doc: |
      Build a tree from a copy of the points.

      Args:
          points: A row for each, with up to `MAX_DIMS` finite coordinates.
          options: How to build it.

      Example:
          >>> tree = neighbours.KDTree([[0, 0], [1, 2]], neighbours.Options(metric="manhattan"))
          >>> tree.query([0, 0], 2).distances
          array([0., 3.])

  - func: query(KDTree self, Tensor x, int k=1) -> (Tensor distances, Tensor indices)
    variants: method, out
    dtypes: [float64]
    shapes: {x: "[..., d]"}
    result: ["[..., k]", {shape: "[..., k]", dtype: int64}]
    doc: |
      Find the nearest points to each of `x`, the nearest first.

      Args:
          x: Positions, whose coordinates lie along the last dimension.
          k: How many points to find for each.

      Returns:
          The distances and the rows of the points. Beyond the last point, these are `inf` and `size`.

      Example:
          >>> neighbours.KDTree([[0], [5], [2]]).query([[4], [0]]).indices
          array([[1],
                 [0]])

  - func: query_radius(KDTree self, Tensor x, float radius) -> Tensor
    variants: method
    dtypes: [float64]
    shapes: {x: [d]}
    result: {shape: "[dynamic()]", dtype: int64}
    doc: |
      Find the rows of all points that are near a position, in ascending order.

      Args:
          x: The position.
          radius: The greatest distance.

      Example:
          >>> neighbours.KDTree([[0], [5], [2]]).query_radius([1], 1)
          array([0, 2])

  - func: size(KDTree self) -> int
    variants: property
    doc: The number of points.

  - func: points(KDTree(a) self) -> Tensor(a)
    variants: property
    doc: A read-only view of the points.

  - func: options(KDTree self) -> Options
    variants: property
    doc: A copy of the options.

  - func: metric(KDTree self) -> Metric
    variants: property
    doc: The distance that queries use. The same tree serves each.

  - func: metric.set(KDTree(a!) self, Metric value) -> ()
    variants: setter

  - func: __getstate__(KDTree(a) self) -> (Tensor(a), Options)
    variants: method
    dispatch: {CPU: save}

  - func: __setstate__(Tensor points, Options options) -> KDTree
    variants: constructor
    dtypes: [float64]
    shapes: {points: [n, d]}
    dispatch: {CPU: build}
