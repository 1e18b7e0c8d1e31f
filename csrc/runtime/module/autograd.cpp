// The native half of opsmith.autograd, and the kernels of Tensor's members for gradients.
#include <opsmith/pybind11.h>

#include "autograd/engine.h"
#include "autograd/function.h"
#include "autograd/gradients.h"
#include "autograd/history.h"

namespace opsmith::own {
std::string format(const Tensor& self);
}

namespace opsmith::autograd {
namespace {

namespace py = pybind11;

PyObject* as_tensor(py::handle object) {
  if (bind::is_own_tensor(object.ptr())) return object.ptr();
  throw py::type_error(detail::join({"expected a Tensor, not ", Py_TYPE(object.ptr())->tp_name}));
}

py::object or_none(PyObject* object) {
  return py::reinterpret_borrow<py::object>(object ? object : Py_None);
}

Objects items(const py::tuple& tuple) { return {&PyTuple_GET_ITEM(tuple.ptr(), 0), tuple.size()}; }

Edge required_edge(py::handle tensor, std::string_view what) {
  Edge edge = edge_of(as_tensor(tensor));
  if (!edge) OPSMITH_RAISE(Runtime, what, " does not require grad");
  return edge;
}

// Empty if there is nowhere that a gradient could have been kept.
Edge current_keeper(py::handle tensor) {
  edge_of(as_tensor(tensor));
  const Ref<History> history = find_history(tensor.ptr());
  return history ? history->edge : Edge();
}

void define_members(py::module_& module) {
  module.def("_requires_grad", [](py::handle tensor) { return bool(edge_of(as_tensor(tensor))); });
  module.def("_set_requires_grad", [](py::handle tensor, bool value) {
    set_requires_grad(as_tensor(tensor), value);
    return or_none(tensor.ptr());
  });
  module.def("_grad", [](py::handle tensor) {
    const Edge edge = current_keeper(tensor);
    return or_none(edge ? output_at(edge).gradient.get() : nullptr);
  });
  module.def("_set_grad", [](py::handle tensor, py::handle gradient) {
    const Edge edge = gradient.is_none() ? current_keeper(tensor) : keeper_of(as_tensor(tensor));
    if (!edge) return;
    OPSMITH_CHECK(!gradient.is(tensor), "a tensor cannot be its own gradient");
    if (!gradient.is_none()) check_is_like(gradient.ptr(), output_at(edge), "the gradient");
    output_at(edge).gradient = gradient.is_none() ? Object() : Object::borrow(gradient.ptr());
  });
  module.def("_retain_grad", [](py::handle tensor) {
    output_at(required_edge(tensor, "the tensor")).keeps_gradient = true;
  });
  module.def("_hooks", [](py::handle tensor) {
    const Edge edge = required_edge(tensor, "the tensor");
    Object fresh(PyDict_New());
    if (!output_at(edge).hooks) output_at(edge).hooks = std::move(fresh);
    return or_none(output_at(edge).hooks.get());
  });
  module.def("_increment_version",
             [](const Tensor& tensor) { ++detail::impl(tensor).storage->version; });
  module.def("_format", own::format);
}

Ref<Node> as_node(py::handle object) {
  if (!Ref<Node>::holds(object.ptr())) throw py::type_error("expected a node of a graph");
  return Ref<Node>::borrow(object.ptr());
}

void define_nodes(py::module_& module) {
  module.def("_producer", [](py::handle tensor) {
    const Edge edge = edge_of(as_tensor(tensor));
    return or_none(edge && !edge.node->is_leaf ? edge.node.object() : nullptr);
  });
  module.def("_node_name", [](py::handle node) { return as_node(node)->name(); });
  module.def("_node_inputs", [](py::handle node) {
    py::list edges;
    for (const Input& input : as_node(node)->inputs)
      edges.append(py::make_tuple(py::handle(input.edge.node.object()), input.edge.output));
    return edges;
  });
}

py::tuple backward(const py::tuple& outputs, const py::tuple& gradients, const py::tuple& inputs,
                   bool retains_graph, bool creates_graph, bool keeps_gradients) {
  OPSMITH_CHECK(outputs.size() == gradients.size(), "there are ", gradients.size(),
                " gradients for ", outputs.size(), " outputs");
  std::vector<Root> roots;
  for (std::size_t i = 0; i < outputs.size(); ++i) {
    Edge edge =
        required_edge(outputs[i], outputs.size() > 1 ? detail::join({"output ", i}) : "the output");
    check_is_like(items(gradients)[i], output_at(edge), "the gradient");
    roots.push_back({std::move(edge), Object::borrow(items(gradients)[i])});
  }
  std::vector<Edge> targets;
  for (std::size_t i = 0; i < inputs.size(); ++i)
    targets.push_back(required_edge(inputs[i], detail::join({"input ", i})));
  const std::vector<Object> found =
      run_backward(std::move(roots), targets, {retains_graph, creates_graph, keeps_gradients});
  py::tuple results(found.size());
  for (std::size_t i = 0; i < found.size(); ++i) results[i] = or_none(found[i].get());
  return results;
}

py::object custom(const py::bytes& name, py::handle function, const py::tuple& inputs,
                  const py::tuple& outputs, const py::tuple& saved, const py::tuple& dirty,
                  const py::tuple& non_differentiable) {
  return or_none(
      record_custom({Object::borrow(name.ptr()), Object::borrow(function.ptr()), items(inputs),
                     items(outputs), items(saved), items(dirty), items(non_differentiable)})
          .get());
}

}  // namespace
}  // namespace opsmith::autograd

OPSMITH_PYBIND11(module) {
  using namespace opsmith::autograd;
  define_members(module);
  define_nodes(module);
  module.def("_backward", backward);
  module.def("_record_custom", custom);
  module.def("_set_recording", [](bool value) { return std::exchange(is_recording(), value); });
}
