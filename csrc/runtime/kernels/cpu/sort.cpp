// Elements of every dtype are sorted as unsigned keys, each with its position.
#include <algorithm>
#include <array>
#include <bit>

#include "maths/numbers.h"
#include "rows.h"

namespace opsmith {
namespace {

// No two items are equal, so any sort is a stable one.
struct Item {
  std::uint64_t key;
  std::int64_t position;

  bool operator<(const Item& other) const {
    return key != other.key ? key < other.key : position < other.position;
  }
};

// Keys are in the order of their values. The two zeros are equal, and NaN is the greatest.
template <class T>
auto key_of(T value) {
  if constexpr (Floating<T>) {
    using Bits = std::conditional_t<sizeof(T) == 4, std::uint32_t, std::uint64_t>;
    constexpr Bits kSign = Bits{1} << (8 * sizeof(T) - 1);
    const auto bits = std::bit_cast<Bits>(value + T(0));
    return is_nan(value) ? ~Bits{0} : bits & kSign ? ~bits : bits | kSign;
  } else {
    return static_cast<std::uint64_t>(value) -
           static_cast<std::uint64_t>(std::numeric_limits<T>::min());
  }
}

constexpr std::int64_t kLeastForRadix = 128;

// A byte at a time from the lowest, passing over those in which all keys agree.
Item* radix_sort(Item* items, Item* spare, std::int64_t count) {
  std::uint64_t differences = 0;
  for (std::int64_t i = 0; i < count; ++i) differences |= items[i].key ^ items[0].key;
  for (int shift = 0; shift < 64; shift += 8) {
    if (!(differences >> shift & 0xFF)) continue;
    std::array<std::int64_t, 256> starts = {};
    for (std::int64_t i = 0; i < count; ++i) ++starts[items[i].key >> shift & 0xFF];
    std::int64_t total = 0;
    for (std::int64_t& start : starts) total += std::exchange(start, total);
    for (std::int64_t i = 0; i < count; ++i)
      spare[starts[items[i].key >> shift & 0xFF]++] = items[i];
    std::swap(items, spare);
  }
  return items;
}

const Item* order(Item* items, Item* spare, std::int64_t count) {
  if (count >= kLeastForRadix) return radix_sort(items, spare, count);
  std::sort(items, items + count);
  return items;
}

template <class T>
Item item_at(const T* address, std::int64_t position, bool descending) {
  const auto key = key_of(Compute<T>(value_at(address)));
  return {descending ? ~key : key, position};
}

Tensor room_for_items(std::int64_t count) {
  return Tensor::empty(Shape{count, sizeof(Item)}, DType::UInt8);
}

// Leaves the row's least `wanted` items in order at the start of `items`, which has room for more.
// Each time that it is full, the least are kept, and the greatest of those bars later ones.
template <class T>
void select_least(Row<const T> row, bool descending, std::int64_t wanted, std::span<Item> items) {
  Item *const first = items.data(), *const last = first + wanted - 1, *end = first;
  Item bar{UINT64_MAX, INT64_MAX};
  for (std::int64_t i = 0; i < row.size(); ++i) {
    const Item item = item_at(&row[i], i, descending);
    if (!(item < bar)) [[likely]]
      continue;
    *end++ = item;
    if (end != first + items.size()) continue;
    std::nth_element(first, last, end);
    bar = *last;
    end = last + 1;
  }
  std::partial_sort(first, last + 1, end);
}

// A larger tensor is read where it lies, though a copy in rows might be quicker to read.
constexpr std::int64_t kMostCopied = std::int64_t{1} << 24;

// Its memory follows the number of elements that are wanted, and not the length of the rows.
template <class T>
void select_rows(const Tensor& self, std::int64_t dim, bool descending, const Tensor& values,
                 const Tensor& indices) {
  const Tensor rows = self.numel() <= kMostCopied ? cpu::rows_of(self, dim, dtype_of<T>)
                                                  : movedim(self, Shape{dim}, Shape{-1});
  const cpu::ResultRows<std::int64_t> positions(indices, dim);
  const cpu::ResultRows<T> selected(values, dim);
  const std::int64_t wanted = indices.size(dim), room = 2 * wanted + 16;
  cpu::for_rows(rows, 2048, [&](std::int64_t begin, std::int64_t end) {
    const Tensor memory = room_for_items(room);
    const std::span items(reinterpret_cast<Item*>(detail::writable_data(memory)), room);
    for (std::int64_t index = begin; index < end; ++index) {
      const Row<const T> row = cpu::row_at(rows.view<const T>(), index);
      select_least(row, descending, wanted, items);
      for (std::int64_t i = 0; i < wanted; ++i) {
        positions[index][i] = items[i].position;
        selected[index][i] = value_at(&row[items[i].position]);
      }
    }
  });
  positions.deliver();
  selected.deliver();
}

template <class T>
void sort_rows(const Tensor& self, std::int64_t dim, bool descending, const Tensor* values,
               const Tensor& indices) {
  const Tensor rows = cpu::rows_of(self, dim, dtype_of<T>);
  const cpu::ResultRows<std::int64_t> positions(indices, dim);
  std::optional<cpu::ResultRows<T>> sorted;
  if (values) sorted.emplace(*values, dim);
  const std::int64_t length = rows.size(-1), wanted = at_least_1d(indices).size(dim);
  cpu::for_rows(rows, 2048, [&](std::int64_t begin, std::int64_t end) {
    const Tensor memory = room_for_items(2 * length);
    Item* const items = reinterpret_cast<Item*>(detail::writable_data(memory));
    for (std::int64_t row = begin; row < end; ++row) {
      const T* data = rows.view<const T>().data() + row * length;
      for (std::int64_t i = 0; i < length; ++i) items[i] = item_at(data + i, i, descending);
      const Item* first = order(items, items + length, length);
      for (std::int64_t i = 0; i < wanted; ++i) positions[row][i] = first[i].position;
      for (std::int64_t i = 0; sorted && i < wanted; ++i)
        (*sorted)[row][i] = value_at(data + first[i].position);
    }
  });
  positions.deliver();
  if (sorted) sorted->deliver();
}

}  // namespace

template <class T>
void sort_kernel(const Tensor& self, std::int64_t dim, bool descending, std::optional<bool>,
                 View<T> values, View<std::int64_t> indices) {
  const Tensor sorted = borrowed(values);
  sort_rows<Compute<T>>(self, dim, descending, &sorted, borrowed(indices));
}
OPSMITH_INSTANTIATE(sort_kernel);

template <class T>
void argsort_kernel(const Tensor& self, std::int64_t dim, bool descending, bool,
                    View<std::int64_t> indices) {
  sort_rows<Compute<T>>(self, dim, descending, nullptr, borrowed(indices));
}
OPSMITH_INSTANTIATE(argsort_kernel);

template <class T>
void topk_kernel(const Tensor& self, std::int64_t k, std::int64_t dim, bool largest, bool,
                 View<T> values, View<std::int64_t> indices) {
  if (k == 0) return;
  if (k > at_least_1d(self).size(dim) / 16)
    return sort_kernel(self, dim, largest, true, values, indices);
  select_rows<T>(self, dim, largest, borrowed(values), borrowed(indices));
}
OPSMITH_INSTANTIATE(topk_kernel);

}  // namespace opsmith
