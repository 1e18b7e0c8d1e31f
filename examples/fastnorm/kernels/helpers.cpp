#include "kernels.h"

namespace fastnorm {

using opsmith::Row;
using opsmith::View;

opsmith::Shape size(const opsmith::Tensor& x) { return x.shape(); }
std::int64_t size_int(const opsmith::Tensor& x, std::int64_t dim) { return x.size(dim); }

template <class T>
void minmax_cpu(View<const T> x, std::int64_t dim, bool, View<T> min, View<T> max) {
  OPSMITH_CHECK(x.ndim() == 0 || x.size(dim) > 0, "dimension ", dim, " is empty");
  opsmith::for_each_row(
      dim,
      [](Row<const T> row, Row<T> least, Row<T> greatest) {
        T low = row[0], high = row[0];
        for (std::int64_t i = 1; i < row.size(); ++i) {
          const T value = row[i];
          if (value < low || value != value) low = value;
          if (value > high || value != value) high = value;
        }
        least[0] = low;
        greatest[0] = high;
      },
      x, min, max);
}
OPSMITH_INSTANTIATE(minmax_cpu);

template <class T>
void minmax_backward_cpu(View<const T> of_min, View<const T> of_max, View<const T> x,
                         std::int64_t dim, View<T> result) {
  opsmith::for_each_row(
      dim,
      [](Row<const T> row, Row<const T> least, Row<const T> greatest, Row<T> out) {
        if (row.size() == 0) return;
        OPSMITH_CHECK(least.size() == 1 && greatest.size() == 1, "each row needs one gradient");
        std::int64_t low = 0, high = 0;
        for (std::int64_t i = 0; i < row.size(); ++i) {
          if (row[i] < row[low] || row[i] != row[i]) low = i;
          if (row[i] > row[high] || row[i] != row[i]) high = i;
          out[i] = 0;
        }
        out[low] += least[0];
        out[high] += greatest[0];
      },
      x, of_min, of_max, result);
}
OPSMITH_INSTANTIATE(minmax_backward_cpu);

template <class T>
void pad_cpu(View<const T> x, std::int64_t width, PadMode mode, View<T> result) {
  OPSMITH_CHECK(width >= 0, "width must not be negative, but is ", width);
  const bool repeats = mode == PadMode::Edge && width > 0;
  OPSMITH_CHECK(!repeats || x.size(-1) > 0, "an empty row has no edge to repeat");
  opsmith::for_each_row(
      -1,
      [&](Row<const T> in, Row<T> out) {
        for (std::int64_t i = 0; i < in.size(); ++i) out[width + i] = in[i];
        for (std::int64_t i = 0; i < width; ++i) {
          out[i] = repeats ? in[0] : 0;
          out[width + in.size() + i] = repeats ? in[in.size() - 1] : 0;
        }
      },
      x, result);
}
OPSMITH_INSTANTIATE(pad_cpu);

template <class T>
void unpad_cpu(View<const T> x, std::int64_t width, UnpadMode mode, View<T> result) {
  OPSMITH_CHECK(width >= 0, "width must not be negative, but is ", width);
  const bool adds = mode == UnpadMode::Edge && result.size(-1) > 0;
  opsmith::for_each_row(
      -1,
      [&](Row<const T> in, Row<T> out) {
        for (std::int64_t i = 0; i < out.size(); ++i) out[i] = in[width + i];
        for (std::int64_t i = 0; adds && i < width; ++i) {
          out[0] += in[i];
          out[out.size() - 1] += in[width + out.size() + i];
        }
      },
      x, result);
}
OPSMITH_INSTANTIATE(unpad_cpu);

template <class T>
void scale_cpu(View<T> x, double factor) {
  opsmith::elementwise([by = static_cast<T>(factor)](T value) { return value * by; }, x, x);
}
OPSMITH_INSTANTIATE(scale_cpu);

std::int64_t get_num_threads() { return opsmith::get_num_threads(); }

void set_num_threads(std::int64_t count) { opsmith::set_num_threads(count); }

}  // namespace fastnorm
