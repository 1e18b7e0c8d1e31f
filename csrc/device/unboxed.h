// Reads the values of the C table's call as a kernel's C++ parameters.
#pragma once

#include <initializer_list>
#include <optional>

#include "../bind/arena.h"
#include "../core/generator.h"
#include "../core/tensor.h"
#include "../include/opsmith/backend.h"

namespace opsmith::device {

class Unboxed {
 public:
  Unboxed(const OpsmithCall& call, DeviceType type)
      : call_(call), device_{type, static_cast<std::int8_t>(call.device)} {}

  template <class T>
  decltype(auto) get(int index) {
    return read(call_.values[index], static_cast<T*>(nullptr));
  }

  // As Call::start_kernel counts them. Each mask has a bit for every dtype that its group takes.
  std::size_t instance(std::initializer_list<unsigned> masks) const;

 private:
  using Value = OpsmithValue;

  // clang-format off
  static std::int64_t read(const Value& value, std::int64_t*) { return value.as.integer; }
  static bool read(const Value& value, bool*) { return value.as.integer != 0; }
  static double read(const Value& value, double*) { return value.as.parts[0]; }
  static std::string_view read(const Value& value, std::string_view*) { return {value.as.text.bytes, value.as.text.count}; }
  static Generator read(const Value& value, Generator*) { return Generator(value.as.generator); }
  // clang-format on
  static Device read(const Value& value, Device*);
  static Scalar read(const Value& value, Scalar*);
  const Tensor& read(const Value& value, Tensor*);
  Shape read(const Value& value, Shape*) { return read(value, static_cast<Ints*>(nullptr)); }

  template <class T>
    requires std::is_enum_v<T>
  static T read(const Value& value, T*) {
    return static_cast<T>(value.as.integer);
  }

  template <class T>
  View<T> read(const Value& value, View<T>*) {
    return read(value, static_cast<Tensor*>(nullptr)).view<T>();
  }

  template <class T>
  std::optional<T> read(const Value& value, std::optional<T>*) {
    if (value.kind == OPSMITH_NONE) return std::nullopt;
    return read(value, static_cast<T*>(nullptr));
  }

  template <class T>
  std::span<const T> read(const Value& value, std::span<const T>*) {
    T* items = arena_.reserve<T>(value.as.list.count);
    for (std::size_t i = 0; i < value.as.list.count; ++i)
      arena_.own(::new (items + i) T(read(value.as.list.items[i], items)));
    return {items, value.as.list.count};
  }

  const OpsmithCall& call_;
  const Device device_;
  bind::Arena arena_;
};

struct NamedKernel {
  std::string_view name;
  void (*run)(Unboxed& call);
};

// Generated code defines it.
extern const std::span<const NamedKernel> cuda_kernels;

// Raises NotImplementedError if neither that table nor `others` has the operator.
void run_cuda_kernel(const OpsmithCall& call, std::span<const NamedKernel> others = {});

}  // namespace opsmith::device
