#include "kernels.h"

void calls::add(const opsmith::Tensor&, const opsmith::Tensor&, double) {}
