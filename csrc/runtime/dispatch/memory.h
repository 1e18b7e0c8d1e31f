// Memory on a back end's devices.
#pragma once

#include "kit/core/tensor.h"
#include "kit/device/interface.h"

namespace opsmith::dispatch {

detail::Storage* allocate(Device device, std::size_t bytes);

// The tensor's memory is not released before the work that is then on that stream, or on the
// device's current one. A tensor that is on no back end is passed over.
void note_use(const Tensor& tensor, Stream stream);
void note_use(const Tensor& tensor);

// The same for a stream of another package. It may be destroyed by then, or belong to one thread,
// so the release waits for the whole device.
void note_foreign_use(const Tensor& tensor);

// Gives imported memory on a device the same care. Any other tensor comes back as it is.
Tensor watched(const Tensor& tensor);

}  // namespace opsmith::dispatch
