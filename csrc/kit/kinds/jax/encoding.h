// The arguments of a call that are no arrays, as bytes that can travel in XLA's program.
#pragma once

#include <string>

#include "../../bind/call.h"

namespace opsmith::bind::xla {

struct Encoded {
  std::string_view bytes;  // They hold only in this process.
  PyObject** arrays;       // In the order of their slots.
  std::size_t count;
};

// The result lies in the call's arena.
Encoded encode(Call& call);

// The same, for any process that has this build of the library.
std::string as_attribute(const Call& call, const Encoded& encoded);

// Reads such an attribute, without Python.
class Decoder {
 public:
  // Gives the next array.
  using NextArray = const Tensor*(void* context);

  explicit Decoder(std::string_view attribute);

  const Function& function() const { return *function_; }
  const Signature& signature() const { return *signature_; }

  void fill(detail::Frame& frame, NextArray* next_array, void* context);

 private:
  template <class T>
  T take();
  std::string_view take_bytes(std::size_t size);
  Value take_value(detail::Arena& arena, NextArray* next_array, void* context);

  std::string_view rest_;
  const Function* function_;
  const Signature* signature_;
};

}  // namespace opsmith::bind::xla
