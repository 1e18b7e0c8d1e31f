library: calls
arrays: [own]
ops:
  - func: add(Tensor self, Tensor other, *, float alpha=1) -> ()
    doc: |
      Do nothing.

      Args:
          input: A tensor.
          other: Another.
          alpha: A number.
