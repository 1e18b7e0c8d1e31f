// The parameters' and results' types do the converting, so these only hand the tensor on.
#include "kernels.h"

namespace opsmith {

Tensor share(const Tensor& source) { return source; }
AsNumPy to_numpy(const Tensor& self, bool) { return {self}; }
AsDLPack lend(const Tensor& self) { return {self}; }

}  // namespace opsmith
