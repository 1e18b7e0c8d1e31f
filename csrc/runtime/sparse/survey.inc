// Compiled once for each instruction set. The step from the item before `begin` counts too.
template <class Index>
sparse::Survey survey(const Index* items, std::int64_t begin, std::int64_t end) {
  constexpr std::int64_t kRun = 1 << 20;  // A count of that many fits any Index.
  Index least = items[begin], greatest = least;
  std::int64_t total = 0;
  for (std::int64_t first = begin ? begin : 1; first < end; first += kRun) {
    const std::int64_t last = end - first < kRun ? end : first + kRun;
    Index steps = 0;
    for (std::int64_t i = first; i < last; ++i) {
      const Index item = items[i];
      least = item < least ? item : least;
      greatest = item > greatest ? item : greatest;
      steps += item <= items[i - 1];
    }
    total += steps;
  }
  return {least, greatest, total};
}
