// The same signatures as ours, in the same order.
#include <nanobind/nanobind.h>
#include <nanobind/stl/vector.h>

namespace nb = nanobind;
using namespace nb::literals;

struct Tensor {
  std::vector<std::int64_t> shape;

  std::int64_t size(std::int64_t dim) const {
    const auto ndim = static_cast<std::int64_t>(shape.size());
    if (dim < -ndim || dim >= ndim) throw nb::index_error("no such dimension");
    return shape[dim < 0 ? dim + ndim : dim];
  }
};

NB_MODULE(calls_peer, module) {
  nb::class_<Tensor>(module, "Tensor")
      .def(nb::init<std::vector<std::int64_t>>())
      .def("size", &Tensor::size, "dim"_a)
      .def("size", [](const Tensor& self, nb::none) { return self.shape; }, "dim"_a = nb::none());
  module.def(
      "add", [](const Tensor&, const Tensor&, double) {}, "input"_a, "other"_a, nb::kw_only(),
      "alpha"_a = 1.0);
}
