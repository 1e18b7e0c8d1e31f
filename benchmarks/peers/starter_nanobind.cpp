// The init project's operator, for contiguous arrays. nanobind needs a function for each kind.
#include <nanobind/nanobind.h>
#include <nanobind/ndarray.h>

namespace nb = nanobind;
using namespace nb::literals;

template <class Kind, class T>
nb::ndarray<Kind, T> leaky_relu(nb::ndarray<const T, nb::c_contig, nb::device::cpu> x,
                                double slope) {
  T* result = new T[x.size()];
  nb::capsule owner(result, [](void* data) noexcept { delete[] static_cast<T*>(data); });
  for (std::size_t i = 0; i < x.size(); ++i) {
    result[i] = x.data()[i] < 0 ? x.data()[i] * static_cast<T>(slope) : x.data()[i];
  }
  return {result, x.ndim(), reinterpret_cast<const std::size_t*>(x.shape_ptr()), owner};
}

NB_MODULE(starter_peer, module) {
  module.def("for_numpy", leaky_relu<nb::numpy, float>, "x"_a.noconvert(), "slope"_a = 0.01)
      .def("for_numpy", leaky_relu<nb::numpy, double>, "x"_a.noconvert(), "slope"_a = 0.01)
      .def("for_torch", leaky_relu<nb::pytorch, float>, "x"_a.noconvert(), "slope"_a = 0.01)
      .def("for_torch", leaky_relu<nb::pytorch, double>, "x"_a.noconvert(), "slope"_a = 0.01);
}
