#include <bit>
#include <cmath>

#include "lines.h"

namespace nanstats {
namespace {

// Moves the elements for which `goes_left` holds to the front, with no branch that depends on one.
template <class N, class Predicate>
N* split(N* first, N* last, Predicate goes_left) {
  N* middle = first;
  for (; first != last; ++first) {
    const N value = *first;
    *first = *middle, *middle = value;
    middle += goes_left(value);
  }
  return middle;
}

// As std::nth_element, to which it turns if its pivots are poor.
template <class N>
void select(N* first, N* wanted, N* last) {
  for (int tries = 2 * std::bit_width(std::size_t(last - first)); last - first > 1; --tries) {
    if (tries == 0) return std::nth_element(first, wanted, last);
    const N a = *first, b = first[(last - first) / 2], c = last[-1];
    const N pivot = std::max(std::min(a, b), std::min(std::max(a, b), c));
    N* middle = split(first, last, [pivot](N value) { return value < pivot; });
    if (middle == first) {
      middle = split(first, last, [pivot](N value) { return value == pivot; });
      if (wanted < middle) return;
    }
    (wanted < middle ? last : first) = middle;
  }
}

template <class T, class N>
double median(Row<const T> row, N* values) {
  Index count = 0;
  for (Index i = 0; i < row.size(); ++i) {
    const N value = values[count] = row[i];
    count += value == value;
  }
  if (count == 0) return kNaN;
  N* const upper = values + count / 2;
  select(values, upper, values + count);
  if (count % 2) return static_cast<double>(*upper);
  const double low = static_cast<double>(*std::max_element(values, upper)),
               high = static_cast<double>(*upper);
  return std::isinf(low + high) ? low / 2 + high / 2 : (low + high) / 2;
}

}  // namespace

template <class T, class R>
void nanmedian(View<const T> a, std::optional<Index> axis, View<R> result) {
  if constexpr (std::is_same_v<R, Floating<T>>) {
    for_each_panel(a, axis, result, [](Panel<const T> in, Panel<R> out) {
      Buffer<Number<T>> values(in.length);
      for (Index line = 0; line < in.lines; ++line)
        out.line(line)[0] = R(Number<R>(median(in.line(line), values.data())));
    });
  }
}
OPSMITH_INSTANTIATE(nanmedian);

}  // namespace nanstats
