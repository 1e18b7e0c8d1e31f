// What a library needs to work on other devices than the CPU. Most have no such thing.
#pragma once

#include <optional>

#include "call.h"

namespace opsmith::bind {

class Devices {
 public:
  // Whether the library's own tensors may be anywhere. Otherwise only borrowed arrays may be, and
  // only in an operator with a CUDA kernel.
  virtual bool is_runtime() const = 0;
  virtual bool is_faking() const { return false; }

  // Gives the device its index. Raises if it is not there.
  virtual detail::Place resolve(detail::Place place) const = 0;

  // Makes the device, and the kind's stream on it, current until the call ends.
  virtual void guard(Call& call, Device device) const = 0;

  // `dtypes` has one for each of the operator's groups.
  virtual void run(Call& call, const Operator& op, const std::int8_t* dtypes,
                   Device device) const = 0;

  // The current stream as DLPack numbers it, and the wait that an importer's stream needs.
  virtual std::int64_t stream_to_import_on(Device) const { return -1; }
  virtual void lend_to_stream(const Tensor&, std::optional<std::int64_t>) const {}

  // Calls a producer's `__dlpack__` with its device current. Null means a Python error.
  virtual PyObject* ask_producer(PyObject* producer, Device device, PyObject* method,
                                 PyObject* keywords) const;

 protected:
  ~Devices() = default;
};

inline const Devices* devices = nullptr;

// How many threads are faking, so that a call need not ask while none is.
inline long fakers = 0;

// Raises unless the library's code can be given this tensor, outside a CUDA kernel.
void check_reachable(const Tensor& tensor);

}  // namespace opsmith::bind
