#include "function.h"

#include <unordered_map>

#include "history.h"
#include "kit/kinds/own.h"

namespace opsmith::autograd {
namespace {

using bind::is_own_tensor;
using bind::tensor_of;

// What each object is to a call, which may have very many inputs and outputs.
class Roles {
 public:
  struct Role {
    bool is_input = false, is_dirty = false, is_constant = false;
    int output = -1;  // The first that it is.
  };

  explicit Roles(const CustomCall& call) {
    for (PyObject* input : call.inputs) {
      roles_[input].is_input = true;
      if (is_own_tensor(input)) inputs_by_memory_.emplace(storage_of(input), input);
    }
    for (PyObject* tensor : call.dirty) roles_[tensor].is_dirty = true;
    for (PyObject* tensor : call.non_differentiable) roles_[tensor].is_constant = true;
    for (std::size_t i = call.outputs.size(); i-- > 0;) roles_[call.outputs[i]].output = int(i);
  }

  Role of(PyObject* object) { return roles_[object]; }

  PyObject* input_sharing_memory(PyObject* output) { return inputs_by_memory_[storage_of(output)]; }

 private:
  static const detail::Storage* storage_of(PyObject* tensor) {
    return detail::impl(tensor_of(tensor)).storage;
  }

  std::unordered_map<PyObject*, Role> roles_;
  std::unordered_map<const detail::Storage*, PyObject*> inputs_by_memory_;
};

bool has_gradient(PyObject* tensor, Roles::Role role) {
  return is_differentiable(tensor_of(tensor).dtype()) && !role.is_constant;
}

std::optional<SavedTensor> save(PyObject* object, Roles::Role role) {
  if (!is_own_tensor(object)) return std::nullopt;
  const bool is_new = !role.is_input || role.is_dirty;
  const bool is_own = is_new && role.output >= 0 && has_gradient(object, role);
  Edge edge = is_own ? Edge() : edge_of(object);
  SavedTensor saved(tensor_of(object), std::move(edge));
  if (is_own) saved.own_output = role.output;
  return saved;
}

// An object that the caller or the graph knows already cannot be given a new history.
Object attach(PyObject* output, std::uint32_t index, Roles& roles, const Ref<Node>& node) {
  if (!is_own_tensor(output)) return Object::borrow(output);
  const Roles::Role role = roles.of(output);
  const Edge edge{has_gradient(output, role) ? node : Ref<Node>(), index};
  const bool is_repeated = role.output != int(index);
  if (role.is_dirty && !is_repeated) {
    if (edge) record_write(output, edge);
    return Object::borrow(output);
  }
  const bool is_known = is_repeated || role.is_input || edge_of(output);
  Object result = is_known ? bind::wrap_tensor(tensor_of(output)) : Object::borrow(output);
  PyObject* viewed = is_known ? output : roles.input_sharing_memory(output);
  if (viewed && edge) {
    mark_as_view(result.get(), {base_of(viewed).history, true}, edge);
  } else if (edge) {
    bind::replace_tensor(result.get(), tensor_of(result.get()));
    history_of(result.get())->edge = edge;
  }
  return result;
}

}  // namespace

Object record_custom(CustomCall call) {
  const auto node = Ref<Node>::make();
  node->class_name = std::move(call.class_name);
  node->takes_tuple = true;
  node->steps.push_back({std::move(call.backward), 0, 1});
  for (std::size_t i = 0; i < call.inputs.size(); ++i) {
    Edge edge = is_own_tensor(call.inputs[i]) ? edge_of(call.inputs[i]) : Edge();
    if (edge) node->inputs.push_back({std::move(edge), 0, std::int32_t(i)});
  }
  for (PyObject* tensor : call.dirty) {
    if (is_own_tensor(tensor)) must_record_write(tensor, true);
  }
  for (PyObject* output : call.outputs)
    is_own_tensor(output) ? node->outputs.emplace_back(tensor_of(output))
                          : node->outputs.emplace_back();
  auto saved = std::make_shared<std::vector<Saved>>(1);
  Roles roles(call);
  for (PyObject* object : call.saved)
    saved->front().items.push_back(save(object, roles.of(object)));
  node->saved = std::move(saved);
  return bind::make_tuple(call.outputs.size(),
                          [&](std::size_t i) { return attach(call.outputs[i], i, roles, node); });
}

}  // namespace opsmith::autograd
