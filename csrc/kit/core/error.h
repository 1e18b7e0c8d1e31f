// Checks that become Python exceptions.
#pragma once

#include <cstdint>
#include <exception>
#include <initializer_list>
#include <span>
#include <string>
#include <string_view>

#include "device.h"
#include "dtype.h"

namespace opsmith {

// Each stands for the Python exception of that name: Value is ValueError.
enum class ErrorKind : std::uint8_t { Value, Index, Runtime, NotImplemented, Buffer, Memory };

class Error : public std::exception {
 public:
  Error(ErrorKind kind, std::string message);
  ~Error() override;

  ErrorKind kind() const noexcept { return kind_; }
  const char* what() const noexcept override;

 private:
  ErrorKind kind_;
  std::string message_;
};

namespace detail {

// One part of a message. It refers to its value, so a check that passes builds no string.
class Piece {
 public:
  Piece(const char* text) : Piece(std::string_view(text)) {}
  Piece(const std::string& text) : Piece(std::string_view(text)) {}
  Piece(std::string_view text) : kind_(Kind::Text), text_(text) {}
  Piece(DType dtype) : Piece(name(dtype)) {}
  Piece(Device device) : kind_(Kind::Device), device_(device) {}
  template <class T>
    requires std::is_convertible_v<const T&, std::span<const std::int64_t>>
  Piece(const T& sizes) : kind_(Kind::Sizes), sizes_(sizes) {}
  template <class T>
    requires std::is_arithmetic_v<T>
  Piece(T number) {
    if constexpr (std::is_floating_point_v<T>) {
      kind_ = Kind::Real, real_ = static_cast<double>(number);
    } else {
      kind_ = std::is_signed_v<T> ? Kind::Signed : Kind::Unsigned;
      integer_ = static_cast<std::int64_t>(number);
    }
  }

  void append_to(std::string& message) const;

 private:
  enum class Kind : std::uint8_t { Text, Signed, Unsigned, Real, Device, Sizes } kind_;
  union {
    std::string_view text_;
    std::int64_t integer_;
    double real_;
    Device device_;
    std::span<const std::int64_t> sizes_;
  };
};

std::string join(std::initializer_list<Piece> pieces);

[[noreturn, gnu::cold]] void fail(ErrorKind kind, std::initializer_list<Piece> pieces);

}  // namespace detail
}  // namespace opsmith

// The message is made of the remaining arguments: text, numbers, dtypes, devices and shapes.
#define OPSMITH_RAISE(kind, ...) ::opsmith::detail::fail(::opsmith::ErrorKind::kind, {__VA_ARGS__})

// Raises ValueError unless the condition holds.
#define OPSMITH_CHECK(condition, ...) ((condition) ? void() : OPSMITH_RAISE(Value, __VA_ARGS__))

// Raises IndexError unless the condition holds.
#define OPSMITH_CHECK_INDEX(condition, ...) \
  ((condition) ? void() : OPSMITH_RAISE(Index, __VA_ARGS__))
