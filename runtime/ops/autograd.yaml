args:
  gradient: >-
    The gradient of the tensor itself, with its shape, dtype and device. None means 1, for a real
    tensor with one element.
  retain_graph: Keeps the saved tensors for another pass. None means the value of `create_graph`.
  create_graph: Records the pass, so that the gradients have gradients.
  inputs: The only tensors whose `grad` is added to. None means every leaf.
ops:
  - func: requires_grad(Tensor self) -> bool
    variants: property
    dispatch: {Python: _C._requires_grad}
    doc: |
      Whether what is computed from the tensor is recorded, for gradients.

      Only a floating-point or complex tensor can require grad, and only a leaf can stop.
  - func: requires_grad.set(Tensor self, bool value) -> ()
    variants: setter
    dispatch: {Python: _C._set_requires_grad}

  - func: requires_grad_(Tensor(a) self, bool requires_grad=True) -> Tensor(a)
    variants: method
    dispatch: {Python: _C._set_requires_grad}
    doc: |
      Set `requires_grad`, and return the tensor.

      Args:
          requires_grad: The new value.

      Example:
          >>> opsmith.ones(1).requires_grad_()
          tensor([1.], requires_grad=True)

  - func: grad(Tensor self) -> Tensor?
    variants: property
    dispatch: {Python: _C._grad}
    doc: |
      The sum of the gradients that `backward` has brought to this leaf, or None.

      Assign None to start again, or a tensor with the same shape, dtype and device.
  - func: grad.set(Tensor self, Tensor? value) -> ()
    variants: setter
    dispatch: {Python: _C._set_grad}

  - func: grad_fn(Tensor self) -> autograd.Node?
    variants: property
    dispatch: {Python: _members.grad_fn}
    doc: The recorded call that made the tensor, or None for a leaf.

  - func: is_leaf(Tensor self) -> bool
    variants: property
    dispatch: {Python: _members.is_leaf}
    doc: Whether no recorded call made the tensor.

  - func: detach(Tensor(a) self) -> Tensor(a)
    variants: function, method
    dispatch: {Sparse: detach_sparse}
    derivatives: none
    doc: |
      View the tensor as a leaf that does not require grad.

      A write to either of the two counts as a change to both.

      Args:
          input: Any tensor.

      Example:
          >>> opsmith.ones(1, requires_grad=True).detach()
          tensor([1.])

  - func: >-
      backward(Tensor self, Tensor? gradient=None, bool? retain_graph=None,
      bool create_graph=False, Tensor[]? inputs=None) -> ()
    variants: method
    dispatch: {Python: autograd.backward}
    doc: |
      Add the tensor's gradient by each leaf that it depends on to that leaf's `grad`.

      Raises:
          RuntimeError: The tensor does not require grad, or a saved tensor has been freed or
              changed.

      Example:
          >>> x = opsmith.tensor([1.0, 2.0], requires_grad=True)
          >>> (x * x).sum().backward()
          >>> x.grad
          tensor([2., 4.])
  - func: >-
      backward.one(Tensor self, Tensor? gradient=None, bool? retain_graph=None,
      bool create_graph=False, *, Tensor inputs) -> ()
    variants: method
    dispatch: {Python: autograd.backward}

  - func: retain_grad(Tensor self) -> ()
    variants: method
    dispatch: {Python: _C._retain_grad}
    doc: |
      Have `backward` fill the tensor's `grad`, although it is not a leaf.

      Raises:
          RuntimeError: The tensor does not require grad.

      Example:
          >>> y = opsmith.ones(1, requires_grad=True) * 2
          >>> y.retain_grad()
          >>> (y * 3).backward()
          >>> y.grad
          tensor([3.])

  - func: register_hook(Tensor self, Hook hook) -> autograd.RemovableHandle
    variants: method
    dispatch: {Python: _members.register_hook}
    doc: |
      Have a function called with the tensor's gradient, each time that it is computed.

      Args:
          hook: It may return a tensor like its argument, which is then passed on in its place.

      Raises:
          RuntimeError: The tensor does not require grad.

      Example:
          >>> x = opsmith.ones(1, requires_grad=True)
          >>> with x.register_hook(lambda grad: grad * 10):
          ...     (x * 2).backward()
          >>> x.grad
          tensor([20.])

  - func: is_grad_enabled() -> bool
    doc: |
      Tell whether this thread records calls for gradients.

      Example:
          >>> with opsmith.no_grad():
          ...     opsmith.is_grad_enabled()
          False

  - func: __repr__(Tensor self) -> str
    variants: method
    dispatch: {Python: _members.describe}
    doc: Show the elements, or those at the edges if there are more than 1000.
