template <class T>
void softmax_row(T* result, const T* data, std::int64_t count, bool is_log) {
  constexpr std::int64_t kStep = kLanes<T>;
  const T greatest = extreme_of_run<true>(data, count);
  std::int64_t i = 0;
  for (; i + kStep <= count; i += kStep) store(result + i, maths::exp(load(data + i) - greatest));
  if (i < count)
    store_first(result + i, maths::exp(load_first(data + i, count - i, greatest) - greatest),
                count - i);
  double total = 0;
  for (i = 0; i < count; i += kRun<T>)
    total += sum_of_run(result + i, std::min(kRun<T>, count - i));
  const T factor = T(is_log ? std::log(total) : 1 / total);
  if (is_log) {
    for (i = 0; i < count; ++i) result[i] = data[i] - greatest - factor;
  } else {
    for (i = 0; i < count; ++i) result[i] *= factor;
  }
}
