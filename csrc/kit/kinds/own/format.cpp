// The repr of a tensor.
#include <charconv>
#include <cmath>
#include <string>
#include <vector>

#include "../../bind/module.h"
#include "../../core/layout.h"
#include "../../core/promotion.h"

namespace opsmith::own {
namespace {

constexpr std::int64_t kMostElements = 1000;
constexpr std::int64_t kEdgeItems = 3;
constexpr std::size_t kLineWidth = 80;
constexpr std::string_view kOpening = "tensor(";

// With many dimensions, even the edges are too many to show.
constexpr std::int64_t kMostShown = 10'000;

// One notation for all the elements of a tensor, so that their columns align.
class Notation {
 public:
  [[gnu::cold]] explicit Notation(const std::vector<Scalar>& values) {
    double least = INFINITY, greatest = 0;
    for (const Scalar& value : values) {
      const auto parts = value.to<detail::ComplexPair<double>>();
      for (const double part : {std::fabs(parts.re), std::fabs(parts.im)}) {
        if (!std::isfinite(part) || part == 0) continue;
        least = std::fmin(least, part), greatest = std::fmax(greatest, part);
        is_whole_ = is_whole_ && part == std::floor(part);
      }
    }
    is_scientific_ = greatest >= 1e8 || least < 1e-4 || (!is_whole_ && greatest / least > 1e4);
  }

  [[gnu::cold]] std::string operator()(const Scalar& value) const {
    switch (value.dtype()) {
      case DType::Bool:
        return value.to<bool>() ? "True" : "False";
      case DType::Int64:
        return detail::join({value.to<std::int64_t>()});
      case DType::UInt64:
        return detail::join({value.to<std::uint64_t>()});
      case DType::Float64:
        return real(value.to<double>());
      default:
        const auto parts = value.to<detail::ComplexPair<double>>();
        const std::string imag = real(parts.im);
        return detail::join({real(parts.re), imag[0] == '-' ? "" : "+", imag, "j"});
    }
  }

 private:
  // to_chars, because printf follows the locale.
  [[gnu::cold]] std::string real(double value) const {
    if (std::isnan(value)) return "nan";
    const bool is_short = is_whole_ && !is_scientific_;
    const auto style = is_scientific_ ? std::chars_format::scientific : std::chars_format::fixed;
    char digits[32];
    char* end = std::to_chars(digits, digits + sizeof digits, value, style, is_short ? 0 : 4).ptr;
    return std::string(digits, end) + (is_short && std::isfinite(value) ? "." : "");
  }

  bool is_whole_ = true;
  bool is_scientific_;
};

class Printer {
 public:
  explicit Printer(const Tensor& tensor) : tensor_(tensor) {}

  [[gnu::cold]] std::string print() {
    std::int64_t shown = 1;
    for (std::int64_t dim = 0; dim < tensor_.ndim() && shown <= kMostShown; ++dim) {
      shown *= is_cut(dim) ? 2 * kEdgeItems : tensor_.size(dim);
    }
    if (tensor_.numel() == 0 || shown > kMostShown) {
      const char* body = tensor_.numel() ? "..." : "[]";
      return tensor_.ndim() == 1 ? body : detail::join({body, ", size=", tensor_.shape()});
    }
    std::vector<Scalar> values;
    gather(detail::impl(tensor_).data(), 0, values);
    const Notation notation(values);
    for (const Scalar& value : values) {
      cells_.push_back(notation(value));
      if (cells_.back().size() > width_) width_ = cells_.back().size();
    }
    write(0);
    return text_;
  }

 private:
  bool is_cut(std::int64_t dim) const {
    return tensor_.numel() > kMostElements && tensor_.size(dim) > 2 * kEdgeItems;
  }

  [[gnu::cold]] void gather(const char* data, std::int64_t dim, std::vector<Scalar>& values) const {
    if (dim == tensor_.ndim())
      return detail::load(tensor_.dtype(), data, 0, 1, &values.emplace_back());
    for (std::int64_t i = 0; i < tensor_.size(dim); ++i) {
      if (i == kEdgeItems && is_cut(dim)) i = tensor_.size(dim) - kEdgeItems;
      gather(data + i * tensor_.stride(dim) * itemsize(tensor_.dtype()), dim + 1, values);
    }
  }

  [[gnu::cold]] void write(std::int64_t dim) {
    if (dim == tensor_.ndim()) {
      const std::string& cell = cells_[next_++];
      text_.append(width_ - cell.size(), ' ').append(cell);
      return;
    }
    const std::size_t indent = kOpening.size() + dim + 1;
    const std::size_t room = indent < kLineWidth ? (kLineWidth - indent) / (width_ + 2) : 0;
    const std::int64_t count = is_cut(dim) ? 2 * kEdgeItems + 1 : tensor_.size(dim);
    text_ += '[';
    for (std::int64_t i = 0; i < count; ++i) {
      if (i > 0) {
        const std::size_t breaks = tensor_.ndim() - 1 - dim;
        if (breaks == 0 && room > 0 && i % room != 0) {
          text_ += ", ";
        } else {
          text_.append(",").append(breaks ? breaks : 1, '\n').append(indent, ' ');
        }
      }
      if (i == kEdgeItems && is_cut(dim)) {
        text_ += "...";
      } else {
        write(dim + 1);
      }
    }
    text_ += ']';
  }

  const Tensor& tensor_;
  std::vector<std::string> cells_;
  std::size_t next_ = 0;
  std::size_t width_ = 0;
  std::string text_;
};

}  // namespace

[[gnu::cold]] std::string format(const Tensor& self) {
  const detail::Place place = detail::place_of(self);
  std::string text = place.has_data() ? Printer(detail::on_cpu(self)).print() : "...";
  if (place.device.type != DeviceType::CPU) text += detail::join({", device='", place.device, "'"});
  if (!place.has_data()) text += detail::join({", size=", self.shape()});
  // The elements themselves tell some dtypes.
  const DType dtype = self.dtype();
  const bool shows_elements = self.numel() && place.has_data();
  if (dtype != (shows_elements ? rule::natural(dtype) : rule::default_dtype())) {
    text += detail::join({", dtype=", bind::library().name, ".", dtype});
  }
  return detail::join({kOpening, text, place.is_fake ? ", fake=True)" : ")"});
}

}  // namespace opsmith::own
