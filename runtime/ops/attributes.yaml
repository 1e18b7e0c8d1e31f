library: opsmith
arrays: [own]
doc: A small tensor library whose bindings, stubs and pages all come from its declarations.
ops:
  # Overloads that take different calls are tried as declared, so the commoner one comes first.
  - func: size.int(Tensor self, int dim) -> int
    variants: method
    doc: |
      Give the length of every dimension, or of one.

      Args:
          dim: The dimension to measure, counted from the end if negative. None means all.

      Example:
          >>> t = opsmith.zeros(2, 3)
          >>> t.size()
          opsmith.Size([2, 3])
          >>> t.size(-1)
          3
  - func: size(Tensor self, None dim=None) -> Size
    variants: method

  - func: stride.int(Tensor self, int dim) -> int
    variants: method
    doc: |
      Give the step from one element to the next, along every dimension or along one.

      Steps are counted in elements, not in bytes.

      Args:
          dim: The dimension to step along, counted from the end if negative. None means all.

      Example:
          >>> t = opsmith.zeros(2, 3)
          >>> t.stride()
          (3, 1)
          >>> t.stride(0)
          3
  - func: stride(Tensor self, None dim=None) -> int[]
    variants: method
