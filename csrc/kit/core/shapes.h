// What the key `shapes` compiles to. Only generated code calls these.
#pragma once

#include <initializer_list>

#include "operator.h"

namespace opsmith::rule {

// An argument's pattern. `ndim` does not count a batch.
struct Pattern {
  int slot;
  std::uint32_t ndim;
  bool has_batch;
  const char* name;
  const char* text;
};

// A name in a pattern, and the argument that gave its value. That is null for an `int` parameter.
struct Origin {
  const char* name;
  std::int64_t value;
  const Pattern* pattern = nullptr;
};

[[noreturn]] void refuse_rank(const detail::Frame& frame, const Pattern& pattern);
// It returns only if the frame's sizes are guesses.
void refuse_size(const detail::Frame& frame, const Pattern& pattern, std::initializer_list<Origin>);

inline void check_rank(const detail::Frame& frame, const Pattern& pattern) {
  if (!frame.has(pattern.slot)) return;
  const std::uint32_t ndim = detail::impl(*frame.slots[pattern.slot].array.tensor).ndim;
  if (pattern.has_batch ? ndim < pattern.ndim : ndim != pattern.ndim) refuse_rank(frame, pattern);
}

// The length of a dimension that `check_rank` has found. `dim` counts from the end.
inline std::int64_t size_at(const Tensor& tensor, int dim) {
  return detail::impl(tensor).sizes()[int(detail::impl(tensor).ndim) + dim];
}

struct Batched {
  const Pattern* pattern;
  bool is_written = false;
};

// Puts into each slot a tensor with the common batch. One that is written must have it already.
void broadcast_batches(detail::Frame& frame, std::initializer_list<Batched> arguments);

}  // namespace opsmith::rule
