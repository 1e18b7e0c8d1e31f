#include <bit>

#include "lines.h"

namespace nanstats {
namespace {

using Key = std::uint64_t;

constexpr Key kSign = Key{1} << 63, kKeyOfNaN = ~Key{0};
constexpr int kDigits = 3, kPositionBits = 64 - 8 * kDigits;
constexpr Index kFew = 32;

// Keys are in the order of their numbers, and equal if those are.
template <class T>
Key key_of(T element) {
  if constexpr (std::is_integral_v<T>) {
    return static_cast<Key>(std::int64_t{element}) ^ kSign;
  } else {
    const double value = static_cast<double>(Number<T>(element)) + 0.0;
    const Key bits = std::bit_cast<Key>(value);
    return value != value ? kKeyOfNaN : bits & kSign ? ~bits : bits | kSign;
  }
}

// Sorts the positions by the first bytes in which keys differ, and gives where the result lies.
// Each item has those bytes above its position.
Key* sort_roughly(const Key* keys, Index count, Key* items, Key* spare) {
  Key differing = 0;
  for (Index i = 0; i < count; ++i) differing |= keys[i] ^ keys[0];
  const int shared = std::countl_zero(differing | 1);
  Index starts[kDigits][256] = {};
  for (Index i = 0; i < count; ++i) {
    items[i] = keys[i] << shared >> kPositionBits << kPositionBits | Key(i);
    for (int digit = 0; digit < kDigits; ++digit)
      ++starts[digit][items[i] >> (kPositionBits + 8 * digit) & 255];
  }
  for (int digit = 0; digit < kDigits; ++digit, std::swap(items, spare)) {
    Index next = 0;
    for (Index& start : starts[digit]) start = std::exchange(next, next + start);
    for (Index i = 0; i < count; ++i)
      spare[starts[digit][items[i] >> (kPositionBits + 8 * digit) & 255]++] = items[i];
  }
  return items;
}

// `room` has three items for each of the line's, and the keys are its first.
void rank_keys(Key* room, bool has_nans, Row<double> out) {
  const Index count = out.size();
  const Key* keys = room;
  if (count <= kFew) {
    for (Index i = 0; i < count; ++i) {
      const bool is_nan = has_nans && keys[i] == kKeyOfNaN;
      Index twice = is_nan ? 2 : 1;
      for (Index j = 0; j < count; ++j)
        twice +=
            is_nan ? 2 * (j < i || keys[j] != keys[i]) : (keys[j] < keys[i]) + (keys[j] <= keys[i]);
      out[i] = static_cast<double>(twice) / 2;
    }
    return;
  }
  Key* const order = sort_roughly(keys, count, room + count, room + 2 * count);
  const auto position = [](Key item) { return Index(item & ((Key{1} << kPositionBits) - 1)); };
  const auto key = [&](Key item) { return keys[position(item)]; };
  for (Index first = 0, last; first < count; first = last) {
    for (last = first + 1; last < count && (order[last] ^ order[first]) >> kPositionBits == 0;)
      ++last;
    if (last - first > 1)
      std::sort(order + first, order + last,
                [&](Key a, Key b) { return key(a) != key(b) ? key(a) < key(b) : a < b; });
    for (Index begin = first, end; begin < last; begin = end) {
      const bool can_tie = !has_nans || key(order[begin]) != kKeyOfNaN;
      for (end = begin + 1; can_tie && end < last && key(order[end]) == key(order[begin]);) ++end;
      for (Index i = begin; i < end; ++i)
        out[position(order[i])] = static_cast<double>(begin + end + 1) / 2;
    }
  }
}

template <class T>
void rank(View<const T> a, std::optional<Index> axis, View<double> result) {
  for_each_panel(a, axis, result, [](Panel<const T> in, Panel<double> out) {
    OPSMITH_CHECK(in.length >> kPositionBits == 0, "a line has more than 2^40 elements");
    Buffer<Key> room(3 * in.length);
    for (Index line = 0; line < in.lines; ++line) {
      const Row<const T> row = in.line(line);
      for (Index i = 0; i < row.size(); ++i) room.data()[i] = key_of(row[i]);
      rank_keys(room.data(), !std::is_integral_v<T>, out.line(line));
    }
  });
}

}  // namespace

template <class T>
void rankdata(View<const T> a, View<double> result) {
  rank(a, std::nullopt, result);
}
OPSMITH_INSTANTIATE(rankdata);

template <class T>
void rankdata_along(View<const T> a, Index axis, View<double> result) {
  rank(a, axis, result);
}
OPSMITH_INSTANTIATE(rankdata_along);

}  // namespace nanstats
