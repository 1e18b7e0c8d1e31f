#pragma once

#include "lines.h"

namespace nanstats {

struct Window {
  Window(Index window, std::optional<Index> min_count, Index size)
      : length(window), least(min_count.value_or(window)) {
    OPSMITH_CHECK(length >= 1 && length <= size, "window must be from 1 to ", size, ", but is ",
                  length);
    OPSMITH_CHECK(least >= 1 && least <= length, "min_count must be from 1 to ", length,
                  ", but is ", least);
  }

  Index length, least;
};

}  // namespace nanstats
