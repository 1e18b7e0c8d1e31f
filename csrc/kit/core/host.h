// The half of the extension interface that knows no Python. `bind/extension.h` has the other.
#pragma once

#include <string>

#include "tensor.h"

namespace opsmith::detail {

// How the program around the kit allocates and copies. The defaults work on the CPU alone.
class Host {
 public:
  // New memory, aligned for any vector instruction.
  virtual Storage* allocate(Device device, std::size_t bytes) const;

  // What `opsmith::copy` does.
  virtual void copy(const Tensor& target, const Tensor& source) const;

  // Text that ends the message of every error.
  virtual std::string describe_stack() const;

 protected:
  ~Host() = default;
};

// One for each library, since each has its own copy of the kit. It is set before any other call.
extern const Host* host;

}  // namespace opsmith::detail
