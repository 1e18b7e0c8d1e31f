constants:
  LIMIT: {type: int, value: 3, doc: A number.}
  WORDS: {type: "str[]", value: [a, b], doc: A list.}
enums:
  Side: {values: [left, right], doc: An enum.}
structs:
  Frame:
    fields: [int length=2, "float? gain=None"]
    doc: "A struct.\n\nAttributes:\n    length: A number.\n    gain: An optional one."
  Options:
    fields: [Frame frame=Frame(), Side side=left, "int[] sizes=[]"]
    doc: "Another.\n\nAttributes:\n    frame: A struct.\n    side: An enum.\n    sizes: A list."
classes:
  Bag: {doc: Numbers.}
  Keeper: {doc: An array that is kept., python_module: held}
args: {x: An array., options: The options., other: Another., bags: Several., value: A number.}
ops:
  - func: __init__(Options options=Options()) -> Bag
    variants: constructor
    dispatch: {CPU: new_bag}
    doc: Make zeros.
  - {func: "Bag::of(float value) -> Bag", variants: static, dispatch: {CPU: bag_of}, doc: Make one.}
  - {func: "add(Bag(a!) self, float value) -> ()", variants: method, doc: Append.}
  - {func: "__len__(Bag self) -> int", variants: method, dispatch: {CPU: length}, doc: Count.}
  - {func: "joined(Bag self, Bag other) -> Bag", variants: method, operator: "+", doc: Join.}
  - {func: "last(Bag self) -> float", variants: property, doc: The last number.}
  - {func: "last.set(Bag(a!) self, float value) -> ()", variants: setter}
  - {func: "values(Bag(a) self) -> Tensor(a)", variants: property, doc: A view.}
  - {func: "__getstate__(Bag self) -> float[]", variants: method, dispatch: {CPU: save}}
  - {func: "__setstate__(float[] state) -> Bag", variants: constructor, dispatch: {CPU: restore}}
  - {func: "total(Bag[] bags, Bag? other=None) -> int", doc: Count all.}
  - {func: "flipped(Options options) -> Side", doc: Give the other side.}
  - func: __init__(Tensor(a -> *) x) -> Keeper
    variants: constructor
    dispatch: {CPU: keep}
    doc: Keep an array.
  - {func: "kept(Keeper self) -> Tensor(*)", variants: method, doc: Give it back.}
