// The loops of reducers: general ones, and overloads for those that need more care to be fast.

template <class T>
inline auto row_of(const Patch& patch, std::int64_t row) {
  return reinterpret_cast<const Raw<T>*>(patch.data + row * patch.row_step);
}

template <class R, class T>
inline typename R::State fold_row(const R& r, typename R::State state, const T* data,
                                  const Patch& patch) {
  for (std::int64_t i = 0; i < patch.columns; ++i) state = r.step(state, data[i], 0);
  return state;
}

template <Floating T>
inline auto fold_row(const reducer::Sum<T>& r, typename reducer::Sum<T>::State state, const T* data,
                     const Patch& patch) {
  for (std::int64_t i = 0; i < patch.columns; i += kRun<T>) {
    state = r.step(state, sum_of_run(data + i, std::min(kRun<T>, patch.columns - i)), 0);
  }
  return state;
}

template <Floating T>
inline auto fold_row(const reducer::Moment<T, true>& r,
                     typename reducer::Moment<T, true>::State state, const T* data,
                     const Patch& patch) {
  for (std::int64_t i = 0; i < patch.columns; i += kRun<double>) {
    const std::int64_t count = std::min(kRun<double>, patch.columns - i);
    double terms[kRun<double>];
    for (std::int64_t j = 0; j < count; ++j) terms[j] = r.term(state.centre, data[i + j]);
    state.total = state.total + sum_of_run(terms, count);
  }
  return state;
}

template <class T, bool Greatest>
inline T fold_row(const reducer::Extreme<T, Greatest>& r, T state, const T* data,
                  const Patch& patch) {
  return r.merge(state, extreme_of_run<Greatest>(data, patch.columns));
}

// Only the best run is searched for the position.
template <class T, bool Greatest>
inline auto fold_row(const reducer::Place<T, Greatest>& r,
                     typename reducer::Place<T, Greatest>::State state, const T* data,
                     const Patch& patch) {
  T best = reducer::kWorst<T, Greatest>;
  std::int64_t start = 0;
  for (std::int64_t i = 0; i < patch.columns; i += kRun<T>) {
    const T value = extreme_of_run<Greatest>(data + i, std::min(kRun<T>, patch.columns - i));
    if (reducer::beats<Greatest>(value, best)) best = value, start = i;
  }
  if (reducer::beats<Greatest>(state.value, best)) return state;
  // The value may be gone, if another thread is writing.
  const std::int64_t count = patch.columns - start;
  const std::int64_t at = start + std::min(find_in_run(data + start, count, best), count - 1);
  return r.step(state, best, patch.position + at * patch.position_step);
}

template <class R>
inline void fold_columns(const R& r, typename R::State* __restrict states, const Patch& patch) {
  const std::int64_t columns = patch.columns;
  for (std::int64_t row = 0; row < patch.rows; ++row) {
    const auto* __restrict data = row_of<typename R::Input>(patch, row);
    for (std::int64_t i = 0; i < columns; ++i) states[i] = r.step(states[i], data[i], 0);
  }
}

template <int Count, class T>
[[gnu::always_inline]] inline T sum_as_tree(const T* x, std::int64_t step) {
  if constexpr (Count == 1) {
    return *x;
  } else {
    return sum_as_tree<Count / 2>(x, step) + sum_as_tree<Count / 2>(x + Count / 2 * step, step);
  }
}

// Several rows are added as a tree for each step of the wider state.
template <int Rows, Floating T>
inline void add_rows(const reducer::Sum<T>& r, typename reducer::Sum<T>::State* __restrict states,
                     const Patch& patch, std::int64_t row) {
  const std::int64_t columns = patch.columns, step = patch.row_step / std::int64_t{sizeof(T)};
  for (; row + Rows <= patch.rows; row += Rows) {
    const T* __restrict x = row_of<T>(patch, row);
    for (std::int64_t i = 0; i < columns; ++i)
      states[i] = r.step(states[i], sum_as_tree<Rows>(x + i, step), 0);
  }
  if constexpr (Rows > 1) add_rows<Rows / 4>(r, states, patch, row);
}

template <Floating T>
inline void fold_columns(const reducer::Sum<T>& r, typename reducer::Sum<T>::State* states,
                         const Patch& patch) {
  add_rows<16>(r, states, patch, 0);
}

// Values and rows are kept apart, and as wide as each other, until the end of a stretch.
template <class T, bool Greatest>
inline void fold_columns(const reducer::Place<T, Greatest>& r,
                         typename reducer::Place<T, Greatest>::State* states, const Patch& patch) {
  using Row = std::conditional_t<sizeof(T) == 4, std::int32_t, std::int64_t>;
  constexpr std::int64_t kWidth = 2048, kStretch = 1 << 30;
  for (std::int64_t first = 0; first < patch.columns; first += kWidth) {
    const std::int64_t width = std::min(kWidth, patch.columns - first);
    for (std::int64_t top = 0; top < patch.rows; top += kStretch) {
      alignas(64) T best[kWidth];
      alignas(64) Row rows[kWidth];
      for (std::int64_t i = 0; i < width; ++i)
        best[i] = row_of<T>(patch, top)[first + i], rows[i] = 0;
      for (Row row = 1; row < std::min(kStretch, patch.rows - top); ++row) {
        const T* __restrict x = row_of<T>(patch, top + row) + first;
        for (std::int64_t i = 0; i < width; ++i) {
          const T value = x[i], old = best[i];
          const Row old_row = rows[i];
          const bool wins = reducer::beats<Greatest>(value, old);
          best[i] = wins ? value : old, rows[i] = wins ? row : old_row;
        }
      }
      for (std::int64_t i = 0; i < width; ++i) {
        states[first + i] = r.step(states[first + i], best[i],
                                   patch.position + (top + rows[i]) * patch.position_step);
      }
    }
  }
}

template <class R>
void fold_along(const void* reducer, void* first, const Patch& patch) {
  const R r = *static_cast<const R*>(reducer);
  auto* states = static_cast<typename R::State*>(first);
  for (std::int64_t row = 0; row < patch.rows; ++row) {
    states[row] = fold_row(r, states[row], row_of<typename R::Input>(patch, row), patch);
  }
}

template <class R>
void fold_across(const void* reducer, void* states, const Patch& patch) {
  const R r = *static_cast<const R*>(reducer);
  fold_columns(r, static_cast<typename R::State*>(states), patch);
}

template <class R>
void merge_states(const void* reducer, void* first, const void* others, std::int64_t count) {
  const R r = *static_cast<const R*>(reducer);
  auto* __restrict states = static_cast<typename R::State*>(first);
  for (std::int64_t i = 0; i < count; ++i)
    states[i] = r.merge(states[i], static_cast<const typename R::State*>(others)[i]);
}
