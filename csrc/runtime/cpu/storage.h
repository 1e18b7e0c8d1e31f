// The runtime's own memory on the CPU, which two storages can share until one is written.
#pragma once

#include <optional>

#include "kit/core/tensor.h"

namespace opsmith::cpu {

detail::Storage* allocate(std::size_t bytes);

// Nothing if the memory is not the runtime's own, or could be written without its knowing.
// The caller must hold the GIL, which keeps a writer from starting meanwhile.
std::optional<Tensor> share_until_written(const Tensor& tensor);

bool is_shared(const Tensor& tensor);

}  // namespace opsmith::cpu
