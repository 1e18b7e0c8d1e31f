#include "error.h"

#include <cstdio>

#include "host.h"

namespace opsmith {

Error::Error(ErrorKind kind, std::string message) : kind_(kind), message_(std::move(message)) {}
Error::~Error() = default;
const char* Error::what() const noexcept { return message_.c_str(); }

namespace detail {

[[gnu::cold]] void Piece::append_to(std::string& message) const {
  char digits[32] = "";
  switch (kind_) {
    case Kind::Text:
      message += text_;
      break;
    case Kind::Signed:
      std::snprintf(digits, sizeof digits, "%lld", static_cast<long long>(integer_));
      break;
    case Kind::Unsigned:
      std::snprintf(digits, sizeof digits, "%llu", static_cast<unsigned long long>(integer_));
      break;
    case Kind::Real:
      std::snprintf(digits, sizeof digits, "%g", real_);
      break;
    case Kind::Device: {
      message += device_type_names[static_cast<int>(device_.type)];
      if (device_.index >= 0) std::snprintf(digits, sizeof digits, ":%d", device_.index);
      break;
    }
    case Kind::Sizes:
      message += '[';
      for (const std::int64_t& size : sizes_) {
        if (&size != sizes_.data()) message += ", ";
        Piece(size).append_to(message);
      }
      message += ']';
      break;
  }
  message += digits;
}

[[gnu::cold]] std::string join(std::initializer_list<Piece> pieces) {
  std::string message;
  for (const Piece& piece : pieces) piece.append_to(message);
  return message;
}

void fail(ErrorKind kind, std::initializer_list<Piece> pieces) {
  throw Error(kind, join(pieces) + host->describe_stack());
}

}  // namespace detail
}  // namespace opsmith
