// The loops of elementwise functors.

// A functor with an overload here works on whole vectors. The compiler vectorises the others.
#define OPSMITH_OVERRIDE(Functor, T, expression) \
  inline Vec<T> on_vectors(functor::Functor, Vec<T> x) { return expression; }

// clang-format off
OPSMITH_OVERRIDE(Exp, float, maths::exp(x))
OPSMITH_OVERRIDE(Exp, double, maths::exp(x))
OPSMITH_OVERRIDE(Expm1, float, maths::expm1(x))
OPSMITH_OVERRIDE(Log, float, maths::log(x))
OPSMITH_OVERRIDE(Log, double, maths::log(x))
OPSMITH_OVERRIDE(Log1p, float, maths::log1p(x))
OPSMITH_OVERRIDE(Log2, float, maths::log2(x))
OPSMITH_OVERRIDE(Sin, float, maths::sin(x))
OPSMITH_OVERRIDE(Cos, float, maths::cos(x))
OPSMITH_OVERRIDE(Tanh, float, maths::tanh(x))
OPSMITH_OVERRIDE(Tanh, double, maths::tanh(x))
OPSMITH_OVERRIDE(Sigmoid, float, maths::sigmoid(x))
OPSMITH_OVERRIDE(Sigmoid, double, maths::sigmoid(x))
OPSMITH_OVERRIDE(Erf, float, maths::erf(x))
// clang-format on

#undef OPSMITH_OVERRIDE

inline Vec<float> on_vectors(functor::ExpOfDifference, Vec<float> x, Vec<float> shift) {
  return maths::exp(x - shift);
}
inline Vec<double> on_vectors(functor::ExpOfDifference, Vec<double> x, Vec<double> shift) {
  return maths::exp(x - shift);
}

inline Vec<float> on_vectors(functor::BoxMuller<float> normal, Vec<float> u, Vec<float> v) {
  return normal.mean +
         normal.deviation * maths::sqrt(-2 * maths::log(u)) * maths::cos(float(functor::kTurn) * v);
}

// The result's type is checked since Clang would take any vector for another of its size.
template <class Functor, class Result, class... T>
concept Overridden = (Floating<T> && ...) && requires(Functor functor) {
  requires std::is_same_v<decltype(on_vectors(functor, Vec<T>()...)), Vec<Result>>;
};

// The result may be the very memory of an input, but overlaps none otherwise.
template <class Functor, class Result, class... T>
[[gnu::flatten]] inline void map_row(const Functor& functor, std::int64_t count, Result* result,
                                     const T*... inputs) {
  if constexpr (Overridden<Functor, Result, T...>) {
    constexpr std::int64_t kStep = kLanes<Result>;
    std::int64_t i = 0;
    for (; i + 4 * kStep <= count; i += 4 * kStep) {
      Vec<Result> values[4];
      OPSMITH_UNROLL
      for (int j = 0; j < 4; ++j) values[j] = on_vectors(functor, load(inputs + i + j * kStep)...);
      OPSMITH_UNROLL
      for (int j = 0; j < 4; ++j) store(result + i + j * kStep, values[j]);
    }
    for (; i + kStep <= count; i += kStep)
      store(result + i, on_vectors(functor, load(inputs + i)...));
    // The tail takes the same path, so that a result never depends on its position.
    if (i < count)
      store_first(result + i, on_vectors(functor, load_first(inputs + i, count - i, T(1))...),
                  count - i);
  } else {
#ifdef __clang__
#pragma clang loop vectorize(assume_safety)
#else
#pragma GCC ivdep
#endif
    for (std::int64_t i = 0; i < count; ++i) result[i] = functor(value_at(inputs + i)...);
  }
}

template <class Functor, class Result, class... T, std::size_t... I>
inline void map_rows(const Functor functor, const Block& block, std::index_sequence<I...>) {
  for (std::int64_t row = 0; row < block.rows; ++row) {
    map_row(functor, block.columns,
            reinterpret_cast<Result*>(block.data[0] + row * block.row_steps[0]),
            reinterpret_cast<const T*>(block.data[I + 1] + row * block.row_steps[I + 1])...);
  }
}

template <class Functor, class Result, class... T>
void map_block(const void* functor, const Block& block) {
  map_rows<Functor, Result, T...>(*static_cast<const Functor*>(functor), block,
                                  std::index_sequence_for<T...>());
}

template <class Functor, class T>
void generate_run(const Functor functor, T* result, std::int64_t begin, std::int64_t end) {
  for (std::int64_t i = begin; i < end; ++i) result[i] = functor(i);
}
