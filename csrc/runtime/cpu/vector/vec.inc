// One register of elements. The compiler's vector extension gives it C++'s operators, `?:` too.

template <class T>
struct VectorOf {
  typedef T Type __attribute__((vector_size(OPSMITH_VECTOR_BYTES)));
};

template <class T>
using Vec = typename VectorOf<T>::Type;

template <class T>
inline constexpr std::int64_t kLanes = OPSMITH_VECTOR_BYTES / sizeof(T);

// Subtracting 0 keeps the sign of a zero, which adding it would not.
template <class T>
inline Vec<T> splat(T value) {
  return value - Vec<T>{};
}

template <class T>
inline Vec<T> load(const T* source) {
  Vec<T> value;
  std::memcpy(&value, source, sizeof value);
  return value;
}

template <class T>
inline void store(T* target, Vec<T> value) {
  std::memcpy(target, &value, sizeof value);
}

// These two move the first `count` lanes, which must be fewer than all. The rest load as `fill`.
template <class T>
inline Vec<T> load_first(const T* source, std::int64_t count, T fill = T()) {
  Vec<T> value = splat(fill);
#if OPSMITH_VECTOR_BYTES == 64
  const std::uint64_t bytes = (std::uint64_t{1} << count * sizeof(T)) - 1;
  return Vec<T>(_mm512_mask_loadu_epi8(__m512i(value), bytes, source));
#else
  std::memcpy(&value, source, count * sizeof(T));
  return value;
#endif
}

template <class T>
inline void store_first(T* target, Vec<T> value, std::int64_t count) {
#if OPSMITH_VECTOR_BYTES == 64
  _mm512_mask_storeu_epi8(target, (std::uint64_t{1} << count * sizeof(T)) - 1, __m512i(value));
#else
  std::memcpy(target, &value, count * sizeof(T));
#endif
}
