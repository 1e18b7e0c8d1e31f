// The parameters' and results' types do the converting, so these only hand the tensor on.
#include "dispatch/memory.h"
#include "kernels.h"
#include "kit/core/layout.h"

namespace opsmith {

Tensor share(const Tensor& source) { return dispatch::watched(source); }
AsNumPy to_numpy(const Tensor& self, bool force) { return {force ? detail::on_cpu(self) : self}; }

AsDLPack lend(const Tensor& self) {
  dispatch::note_use(self);
  return {self};
}

}  // namespace opsmith
