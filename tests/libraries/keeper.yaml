library: keeper
arrays: [numpy, torch, opsmith]
args:
  {x: Any., y: Any., k: Any., other: Any., items: Any., options: Any., metric: Any., mode: Any., value: Any.,
   seconds: Any., index: Any., start: Any., source: Any., factor: Any., kind: Any., input: Any.}
enums:
  Metric:
    values: [euclidean, manhattan, None, name]
    doc: |
      How distance is measured.

      Attributes:
          euclidean: In a straight line.
  Side: {values: [left, right], python_module: shapes, doc: Which side.}
structs:
  Options:
    fields:
      - int size=16
      - Metric metric=euclidean
      - Frame frame=Frame()
      - Frame[] frames=[]
      - str? label=None
      - float[] weights=[0.5, inf]
      - bool[] flags=[True]
      - Side? lambda=right
    doc: |
      How to work.

      Attributes:
          size: How many.
          metric: A `Metric`.
          frame: One frame.
          frames: Several.
          label: A name.
          weights: Numbers.
          flags: Truths.
          lambda: A keyword.
  Frame:
    python_module: shapes
    fields: [int length=25, str window="hann"]
    doc: |
      A window.

      Attributes:
          length: Its length.
          window: Its name.
  Span:
    fields: [int start, int k=2]
    doc: A field without a default.
constants:
  MOST: {type: int, value: 64, doc: A limit.}
  GREETING: {type: str, value: 'say "hé"', doc: Words.}
  RATIOS: {type: "float[]", value: [1, .inf], python_module: shapes, doc: Numbers.}
  USUAL: {type: Metric, value: manhattan, doc: A member.}
classes:
  Bag: {doc: Numbers in a vector.}
  Holder: {doc: "Keeps an array, and can be neither pickled nor hashed."}
  Vector: {python_module: shapes, doc: A value with operators.}
  Token: {doc: Only a function makes one.}
ops:
  - func: __init__(int k=0, *, float value=1) -> Bag
    variants: constructor
    dispatch: {CPU: make_bag}
    doc: Repeat a value, or copy an array.
  - func: __init__.array(Tensor x) -> Bag
    variants: constructor
    conventions: numpy
    dtypes: [float64]
    shapes: {x: [n]}
    dispatch: {CPU: copy_into_bag}
    doc: Copy an array.
  - func: __getstate__(Bag self) -> (float[], Options)
    variants: method
    dispatch: {CPU: save_bag}
  - func: __setstate__(float[] items, Options options) -> Bag
    variants: constructor
    dispatch: {CPU: load_bag}
  - {func: "Bag::joined(Bag?[] items) -> Bag", variants: static, doc: Join the bags.}
  - {func: "Bag::alive() -> int", variants: static, doc: Count the bags.}
  - {func: "__len__(Bag self) -> int", variants: method, dispatch: {CPU: size}, doc: Count.}
  - {func: "__getitem__(Bag self, int index) -> float", variants: method, dispatch: {CPU: at}, doc: Read.}
  - {func: "__iter__(Bag self) -> float[]", variants: method, dispatch: {CPU: items}, doc: Iterate.}
  - {func: "size(Bag self) -> int", variants: property, doc: The count.}
  - {func: "options(Bag self) -> Options", variants: property, doc: A copy of the options.}
  - {func: "options.set(Bag(a!) self, Options value) -> ()", variants: setter}
  - {func: "numbers(Bag(a) self) -> Tensor(a)", variants: property, doc: A view of the numbers.}
  - {func: "unmarked(Bag self) -> Tensor(*)", variants: method, doc: Lend without saying so.}
  - {func: "append(Bag(a!) self, float value) -> Bag(a!)", variants: method, doc: Add a number.}
  - {func: "extend(Bag(a!) self, Bag source) -> ()", variants: method, doc: Add the numbers of another.}
  - {func: "split(Bag self) -> (Bag[] items, Bag? rest)", variants: method, doc: One bag for each pair.}
  - {func: "again(Bag self) -> Bag", variants: method, doc: The same C++ object.}
  - {func: "nothing(Bag self) -> Bag", variants: method, deprecated: It fails., doc: A null pointer.}
  - func: scaled(Bag self, Tensor x, str mode="sum") -> Tensor
    variants: method, out
    dtypes: [float32, float64]
    shapes: {x: "[..., n]"}
    choices: {mode: [sum, count]}
    result: like(x)
    doc: Multiply by the sum or the count.
  - func: churn(Bag(a!) self, Tensor(b!) x, Bag? other=None) -> ()
    variants: method
    dtypes: [int64]
    shapes: {x: [n]}
    doc: Rebuild the vector, having read `other`. Then set `x[0]`, and wait while `x[1]` is 2.
  - func: watch(Bag self, Tensor(b!) x) -> float
    variants: method
    dtypes: [int64]
    shapes: {x: [n]}
    doc: Set `x[0]`, wait while `x[1]` is 2, and add up.
  - func: __init__(Tensor(a -> *) x) -> Holder
    variants: constructor
    dtypes: [float64]
    shapes: {x: [n]}
    dispatch: {CPU: hold}
    doc: Keep an array.
  - {func: "size(Holder self) -> float", variants: "method, function", doc: Add up the array.}
  - {func: "array(Holder self) -> Tensor(*)", variants: property, doc: The array.}
  - func: array.set(Holder(b!) self, Tensor(a -> *) value) -> ()
    variants: setter
    dtypes: [float64]
    shapes: {value: [n]}
  - {func: "twin(Holder self) -> Holder", variants: method, doc: Another that keeps the array.}
  - {func: "same(Holder self, Holder other) -> bool", operator: "==", doc: Compare the sums.}
  - {func: "__init__(float x=0) -> Vector", variants: constructor, dispatch: {CPU: make_vector}, doc: Make one.}
  - {func: "x(Vector self) -> float", variants: property, dispatch: {CPU: x_of}, doc: The value.}
  - {func: "plus(Vector self, Vector other) -> Vector", variants: method, operator: "+", doc: Add.}
  - {func: "times(Vector self, float factor) -> Vector", variants: method, operator: "*", doc: Scale.}
  - {func: "minus(Vector self) -> Vector", variants: method, operator: "-", doc: Negate.}
  - {func: "less(Vector self, Vector other) -> bool", variants: method, operator: "<", doc: Compare.}
  - {func: "__eq__(Vector self, Vector other) -> bool", variants: method, dispatch: {CPU: equal}, doc: Compare.}
  - {func: "__hash__(Vector self) -> int", variants: method, dispatch: {CPU: hash}, doc: Hash.}
  - func: apply(Vector self, Tensor x, float factor=1) -> Tensor
    variants: method
    operator: "@"
    dtypes: [float64]
    result: like(x)
    derivatives: {x: "self.apply(grad, factor)"}
    doc: Multiply an array.
  - {func: "token() -> Token", doc: Make a token.}
  - {func: "echo(Options options=Options()) -> Options", doc: Give it back.}
  - {func: "echo_all(Options?[] items, Span? other=None) -> (Options?[], Span?)", doc: Give them back.}
  - {func: "is_usual(Options options) -> bool", doc: Compare with C++'s defaults.}
  - {func: "following(Metric metric=manhattan) -> Metric", doc: "Give the next, even after the last."}
  - {func: "position(str kind) -> int", choices: {kind: Metric}, doc: Give its position.}
  - {func: "constants() -> (int, str, float, Metric)", doc: Give those of C++.}
  - func: stretch(Tensor x, Options options=Options(), Side mode=left) -> Tensor
    dtypes: [float64]
    result: like(x)
    derivatives: {x: "stretch(grad, options, mode)"}
    doc: Multiply by the length of the frame, and negate for the right.
