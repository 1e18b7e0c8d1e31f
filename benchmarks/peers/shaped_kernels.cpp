#include "kernels.h"

void shaped::nothing(opsmith::View<const float>, opsmith::View<const float>, opsmith::View<float>) {
}
