// A stable radix sort from the most significant digit. One pass deals the entries into buckets,
// and each bucket is then sorted within the cache.
#include "merging.h"

#include <algorithm>
#include <bit>
#include <cstring>
#include <numeric>
#include <vector>

#include "base/tensors.h"
#include "kit/core/parallel.h"
#include "maths/numbers.h"

namespace opsmith::sparse {
namespace {

using std::int64_t;
using std::uint64_t;

constexpr int kFirstBits = 9, kLaterBits = 12;
constexpr int64_t kFewEntries = 24;
constexpr int64_t kMostChunks = 64;

// A value of up to eight bytes travels with its key. For a larger one, its position does.
struct Entry {
  uint64_t key;
  uint64_t load;
};

// Maps keys from `least` to `greatest`, in order, to at most 2^bits buckets.
struct Digit {
  Digit(uint64_t least, uint64_t greatest, int bits)
      : base(least),
        shift(std::max(int(std::bit_width(greatest - least)) - bits, 0)),
        count((*this)(greatest) + 1) {}
  int64_t operator()(uint64_t key) const { return static_cast<int64_t>((key - base) >> shift); }

  uint64_t base;
  int shift;
  int64_t count;
};

void insertion_sort(const Entry* source, Entry* target, int64_t count) {
  for (int64_t i = 0; i < count; ++i) {
    const Entry entry = source[i];
    int64_t at = i;
    for (; at > 0 && target[at - 1].key > entry.key; --at) target[at] = target[at - 1];
    target[at] = entry;
  }
}

// `spare` has room for as many entries.
void sort(Entry* entries, Entry* spare, int64_t count) {
  if (count <= kFewEntries) return insertion_sort(entries, entries, count);
  uint64_t least = UINT64_MAX, greatest = 0;
  for (int64_t i = 0; i < count; ++i)
    least = std::min(least, entries[i].key), greatest = std::max(greatest, entries[i].key);
  if (least == greatest) return;
  const Digit digit(least, greatest, std::min<int>(std::bit_width(uint64_t(count)), kLaterBits));
  std::vector<int64_t> next(digit.count);
  for (int64_t i = 0; i < count; ++i) ++next[digit(entries[i].key)];
  std::exclusive_scan(next.begin(), next.end(), next.begin(), int64_t{0});
  for (int64_t i = 0; i < count; ++i) spare[next[digit(entries[i].key)]++] = entries[i];
  int64_t begin = 0;
  for (const int64_t end : next) {
    if (end - begin > kFewEntries) sort(spare + begin, entries + begin, end - begin);
    begin = end;
  }
  insertion_sort(spare, entries, count);
}

// Equal parts of a range, which threads take whole.
struct Chunks {
  explicit Chunks(int64_t items)
      : total(items), count(std::clamp<int64_t>(items / kGrain, 1, kMostChunks)) {}

  template <class Function>
  void each(Function function) const {
    const int64_t size = total / count;
    parallel_for(count, 1, [&](int64_t first, int64_t last) {
      for (int64_t i = first; i < last; ++i)
        function(i, i * size, i + 1 < count ? (i + 1) * size : total);
    });
  }

  int64_t total, count;
};

Tensor room_for(int64_t count) { return Tensor::empty(Shape{count, 2}, DType::UInt64); }

// Calls `function(bytes)`, with a constant for the sizes of most values.
template <class Function>
void with_size(int64_t bytes, Function function) {
  if (bytes == 4) return function(std::integral_constant<int64_t, 4>());
  if (bytes == 8) return function(std::integral_constant<int64_t, 8>());
  function(bytes);
}

void sort_into(Entry* entries, const uint64_t* keys, const char* values, int64_t bytes,
               const Chunks& chunks) {
  std::vector<uint64_t> least(chunks.count), greatest(chunks.count);
  chunks.each([&](int64_t chunk, int64_t begin, int64_t end) {
    uint64_t low = UINT64_MAX, high = 0;
    for (int64_t i = begin; i < end; ++i)
      low = std::min(low, keys[i]), high = std::max(high, keys[i]);
    least[chunk] = low, greatest[chunk] = high;
  });
  const Digit digit(std::ranges::min(least), std::ranges::max(greatest),
                    chunks.count > 1 ? kFirstBits : 0);
  std::vector<int64_t> places(chunks.count * digit.count), starts(digit.count + 1);
  chunks.each([&, digit](int64_t chunk, int64_t begin, int64_t end) {
    int64_t* counts = &places[chunk * digit.count];
    for (int64_t i = begin; i < end; ++i) ++counts[digit(keys[i])];
  });
  for (int64_t bucket = 0, total = 0; bucket < digit.count; starts[++bucket] = total) {
    for (int64_t chunk = 0; chunk < chunks.count; ++chunk)
      total += std::exchange(places[chunk * digit.count + bucket], total);
  }
  chunks.each([&](int64_t chunk, int64_t begin, int64_t end) {
    with_size(bytes, [=, next = &places[chunk * digit.count]](auto size) {
      for (int64_t i = begin; i < end; ++i) {
        Entry entry{keys[i], uint64_t(i)};
        if (size <= 8) std::memcpy(&entry.load, values + i * size, size);
        entries[next[digit(entry.key)]++] = entry;
      }
    });
  });
  // By entries and not by buckets, so that threads get like amounts of work.
  parallel_for(chunks.total, kGrain, [&](int64_t begin, int64_t end) {
    const auto first = std::ranges::lower_bound(starts, begin),
               last = std::ranges::lower_bound(starts, end);
    int64_t most = 0;
    for (auto at = first; at != last; ++at) most = std::max(most, at[1] - at[0]);
    const Tensor spare = room_for(most);
    for (auto at = first; at != last; ++at)
      sort(entries + at[0], elements<Entry>(spare), at[1] - at[0]);
  });
}

template <class T>
T plus(T a, T b) {
  if constexpr (std::is_same_v<T, bool>) {
    return a || b;
  } else if constexpr (std::is_integral_v<T>) {
    return static_cast<T>(uint64_t(a) + uint64_t(b));
  } else if constexpr (detail::ComplexNumber<T>) {
    return {a.re + b.re, a.im + b.im};
  } else {
    return a + b;
  }
}

}  // namespace

Adder adder_for(DType dtype) {
  return detail::with_element_type(dtype, []<class T>() -> Adder {
    return [](char* sums, const char* terms, int64_t count) {
      for (int64_t i = 0; i < count; ++i, sums += sizeof(T), terms += sizeof(T)) {
        Raw<T> sum, term;
        std::memcpy(&sum, sums, sizeof sum), std::memcpy(&term, terms, sizeof term);
        sum = plus<T>(sum, term);
        std::memcpy(sums, &sum, sizeof sum);
      }
    };
  });
}

Keyed keyed(const Sparse& coo, bool swaps) {
  check_on_cpu(coo.values);
  const Tensor indices = in_rows(coo.indices, DType::Int64);
  const int64_t nnz = coo.nnz(), dims = coo.sparse_dim();
  const Tensor keys = Tensor::empty(Shape{nnz}, DType::Int64);
  parallel_for(nnz, kGrain, [&](int64_t begin, int64_t end) {
    // So many keys stay in the cache from one dimension to the next.
    constexpr int64_t kRun = 1024;
    for (; begin < end; begin += kRun) {
      const int64_t count = std::min(kRun, end - begin);
      uint64_t* run = elements<uint64_t>(keys) + begin;
      std::fill_n(run, count, 0);
      for (int64_t step = 0; step < dims; ++step) {
        const int64_t dim = swaps && step >= dims - 2 ? 2 * dims - 3 - step : step;
        const uint64_t size = coo.shape[dim],
                       *row = elements<uint64_t>(indices) + dim * nnz + begin;
        bool is_bad = false;
        for (int64_t i = 0; i < count; ++i) {
          const uint64_t index = row[i];
          is_bad |= index >= size;
          run[i] = run[i] * size + index;
        }
        if (is_bad) fail_on_indices(coo);
      }
    }
  });
  return {keys, in_rows(coo.values, coo.values.dtype())};
}

Keyed merged(const Keyed& given) {
  const int64_t count = given.keys.numel();
  if (count == 0) return {given.keys, copy_of(given.values, given.values.dtype())};
  const DType dtype = given.values.dtype();
  const int64_t width = given.values.numel() / count, bytes = width * itemsize(dtype);
  const char* values = elements<char>(given.values);
  const Chunks chunks(count);
  const Tensor memory = room_for(count);
  Entry* entries = elements<Entry>(memory);
  sort_into(entries, elements<uint64_t>(given.keys), values, bytes, chunks);

  const auto is_first = [entries](int64_t i) {
    return i == 0 || entries[i].key != entries[i - 1].key;
  };
  std::vector<int64_t> starts(chunks.count + 1);
  chunks.each([&](int64_t chunk, int64_t begin, int64_t end) {
    int64_t distinct = 0;
    for (int64_t i = begin; i < end; ++i) distinct += is_first(i);
    starts[chunk + 1] = distinct;
  });
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
  const Keyed result{
      Tensor::empty(Shape{starts.back()}, DType::Int64),
      Tensor::empty(rule::sizes(starts.back(), given.values.shape().subspan(1)), dtype)};
  const Adder add = adder_for(dtype);
  // A chunk sums the keys that start in it, to their end.
  chunks.each([&](int64_t chunk, int64_t begin, int64_t) {
    with_size(bytes, [&](auto size) {
      const auto value = [=](int64_t i) {
        return size <= 8 ? reinterpret_cast<const char*>(&entries[i].load)
                         : values + entries[i].load * size;
      };
      uint64_t* keys = elements<uint64_t>(result.keys);
      char* sums = elements<char>(result.values);
      int64_t i = begin;
      while (starts[chunk] < starts[chunk + 1] && !is_first(i)) ++i;
      for (int64_t at = starts[chunk], last = starts[chunk + 1]; at < last; ++at) {
        const uint64_t key = keys[at] = entries[i].key;
        std::memcpy(sums + at * size, value(i), size);
        while (++i < count && entries[i].key == key) add(sums + at * size, value(i), width);
      }
    });
  });
  return result;
}

}  // namespace opsmith::sparse
