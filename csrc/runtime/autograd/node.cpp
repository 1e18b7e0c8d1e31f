#include "node.h"

#include <algorithm>

#include "history.h"
#include "kernels.h"
#include "kit/bind/extension.h"
#include "kit/device/interface.h"

namespace opsmith {
namespace autograd {
namespace {

Object unpack(const Ref<Node>& node, const std::optional<SavedTensor>& saved) {
  if (!saved) return Object::borrow(Py_None);
  if (sparse::version_of(saved->tensor) != saved->version) {
    OPSMITH_RAISE(Runtime, "the gradient of ", node->name(), " needs a tensor of the shape ",
                  saved->tensor.shape(), " that has been changed in place since; change a clone");
  }
  Object object = bind::wrap_tensor(saved->tensor);
  // A custom function may turn recording on for itself.
  if (!is_recording() && !node->class_name) return object;
  const Edge edge =
      saved->own_output < 0 ? saved->edge : Edge{node, std::uint32_t(saved->own_output)};
  if (edge) history_of(object.get())->edge = edge;
  return object;
}

Object unpack(const Ref<Node>& node, const Saved& saved) {
  if (saved.object) return Object::borrow(saved.object.get());
  if (saved.tensor) return unpack(node, saved.tensor);
  return bind::make_tuple(saved.items.size(),
                          [&](std::size_t i) { return unpack(node, saved.items[i]); });
}

}  // namespace

Output::Output(const Tensor& tensor)
    : shape(tensor.shape().begin(), tensor.shape().end()),
      dtype(tensor.dtype()),
      place(detail::place_of(tensor)),
      is_tensor(true) {
  if (detail::is_sparse(tensor))
    OPSMITH_RAISE(NotImplemented,
                  "a sparse tensor cannot require grad; detach what it is made from");
  if (is_on_device()) stream = guard_impl(place.device.type).get_stream(place.device).handle();
}

// While there is no node, no tensor requires grad, and only views need to be noted.
void Node::count(int change) {
  static std::int64_t alive = 0;
  const bool had_any = alive != 0;
  alive += change;
  if (had_any != (alive != 0)) bind::extension->set_intercepted(bind::kTakesGradients, !had_any);
}

void Node::show(Visitor& visitor) const {
  for (const Input& input : inputs) visitor(input.edge.node.object());
  for (const Output& output : outputs) visitor(output.gradient.get()), visitor(output.hooks.get());
  for (const Step& step : steps) visitor(step.function.get());
  if (!saved) return;
  for (const Saved& each : *saved) {
    visitor(each.object.get());
    if (each.tensor) visitor(each.tensor->edge.node.object());
    for (const auto& item : each.items) visitor(item ? item->edge.node.object() : nullptr);
  }
}

std::string Node::name() const {
  return class_name ? PyBytes_AS_STRING(class_name.get()) : operator_name ? operator_name : "leaf";
}

Object Node::run(const Ref<Node>& node, const Step& step, PyObject* gradients) {
  const auto saved = node->saved;
  if (step.saved_count && !saved) {
    OPSMITH_RAISE(Runtime, "the tensors that ", node->name(), " saved were freed by an earlier ",
                  "backward; pass retain_graph=True to that one, or compute the result again");
  }
  const Object arguments = bind::make_tuple(1 + step.saved_count, [&](std::size_t i) {
    return i ? unpack(node, (*saved)[step.first_saved + i - 1]) : Object::borrow(gradients);
  });
  return Object(PyObject_Call(step.function.get(), arguments.get(), nullptr));
}

void Node::free_saved_tensors() {
  const auto has_tensors = [](const Saved& each) { return each.tensor || !each.items.empty(); };
  if (saved && std::ranges::any_of(*saved, has_tensors)) saved.reset();
}

bool& is_recording() {
  static thread_local bool records = true;
  return records;
}

}  // namespace autograd

bool is_grad_enabled() { return autograd::is_recording(); }

}  // namespace opsmith
