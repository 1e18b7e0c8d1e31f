# A foreign file, and so a library without kernels.
- {func: "__sub__(Tensor self, Tensor other) -> Tensor", variants: "function, method"}
- {func: "__isub__(Tensor(a!) self, Tensor other) -> Tensor(a!)", variants: method}
- {func: "__eq__(Tensor self, Tensor other) -> Tensor", variants: method}
- {func: "__lt__(Tensor self, Tensor other) -> Tensor", variants: method}
- {func: "__getitem__(Tensor self, int index) -> Tensor", variants: method}
- {func: "place(Device[] devices, str?[] names) -> ()"}
- {func: "repeat(int times) -> Tensor"}
- {func: "count(int... size) -> int"}
- {func: "tiled(Tensor self, int... size, *, bool size_0=False) -> int", variants: method}
