#include "kernels.h"

namespace untrue {

using namespace opsmith;

template <class T>
void twice(View<const T> x, View<T> result) {
  elementwise([](T value) { return 2 * value; }, result, x);
}
OPSMITH_INSTANTIATE(twice);

template <class T>
void fewer_dtypes(View<const T> x, View<T> result) {
  OPSMITH_CHECK(sizeof(T) == 4, "only float32");
  twice(x, result);
}
OPSMITH_INSTANTIATE(fewer_dtypes);

template <class T>
void more_dtypes(View<const T> x, View<T> result) {
  twice(x, result);
}
OPSMITH_INSTANTIATE(more_dtypes);

void any_shape(const Tensor&, const Tensor&) {}
void other_result(const Tensor&, const Tensor&) {}
void no_kernel(const Tensor&, const Tensor&) { OPSMITH_RAISE(NotImplemented, "not yet"); }

}  // namespace untrue
