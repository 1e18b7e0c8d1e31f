// DLPack's rules for streams, on the runtime's back ends.
#pragma once

#include <optional>

#include "kit/bind/tables.h"

namespace opsmith::dispatch {

// These two are as `bind::Extension` describes them.
bind::PyObject* request_capsule(bind::PyObject* producer, bind::PyObject* method,
                                bind::PyObject* keywords);
void lend_to_stream(const Tensor& tensor, std::optional<std::int64_t> stream);

}  // namespace opsmith::dispatch
