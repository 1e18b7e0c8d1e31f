#include "history.h"

#include "kit/bind/package.h"
#include "kit/core/strides.h"

namespace opsmith::autograd {
namespace {

Edge enabled(const Edge& edge) { return edge && edge.node->is_enabled ? edge : Edge(); }

// A `_backward.Geometry`, in units of the parts of a complex number if it is one.
Object geometry(const Tensor& tensor, const Tensor& base) {
  const std::int64_t unit = detail::part_size(base.dtype());
  const std::int64_t offset = (detail::impl(tensor).origin - detail::impl(base).origin) / unit;
  return Object(Py_BuildValue("NNLO", bind::int_tuple(tensor.shape()).release(),
                              bind::int_tuple(tensor.strides()).release(),
                              static_cast<long long>(offset),
                              is_complex_dtype(tensor.dtype()) ? Py_True : Py_False));
}

// A node whose one step is `_backward.function(grad, base's geometry, view's geometry)`.
Ref<Node> node_between(const char* name, const char* function, const Tensor& base,
                       const Tensor& view, const Tensor& output) {
  auto saved = std::make_shared<std::vector<Saved>>(2);
  (*saved)[0].object = geometry(base, base);
  (*saved)[1].object = geometry(view, base);
  Step step{bind::package_attribute("_backward", function), 0, 2};
  const auto node = Ref<Node>::make();
  node->operator_name = name;
  node->steps.push_back(std::move(step));
  node->saved = std::move(saved);
  node->outputs.emplace_back(output);
  return node;
}

// A kept gradient is that of the tensor's latest values. Hooks stay with the values that they were
// given for, as in PyTorch.
void replace_edge(History& history, Edge edge) {
  if (history.edge && edge) {
    Output &old = output_at(history.edge), &fresh = output_at(edge);
    if (!history.edge.node->is_leaf)
      fresh.keeps_gradient |= std::exchange(old.keeps_gradient, false);
    if (old.gradient) fresh.gradient = std::move(old.gradient);
  }
  history.edge = std::move(edge);
}

Edge new_leaf(const Tensor& tensor) {
  const auto leaf = Ref<Node>::make();
  const Shape strides = rule::preserve(tensor.shape(), tensor);
  Output& output = leaf->outputs.emplace_back(tensor);
  output.strides.assign(strides.begin(), strides.end());
  output.keeps_gradient = leaf->is_leaf = true;
  leaf->is_enabled = false;
  return {leaf};
}

// The leaf that takes over from `old`, to which gradients that were recorded earlier are passed on.
Edge succeed_leaf(const Edge& old, const Tensor& before, const Tensor& after) {
  const Edge leaf = new_leaf(after);
  const Ref<Node> link = node_between("view", "of_view", after, before, before);
  leaf.node->is_enabled = old.node->is_enabled;
  output_at(leaf).hooks = std::move(output_at(old).hooks);
  output_at(old).keeps_gradient = false;
  old.node->steps = std::move(link->steps);
  old.node->saved = std::move(link->saved);
  old.node->inputs.push_back({leaf, 0});
  return leaf;
}

bool has_same_elements(const Tensor& a, const Tensor& b) {
  return a.numel() == b.numel() && detail::impl(a).origin == detail::impl(b).origin &&
         rule::is_dense(a) && rule::is_dense(b);
}

void renew(const Ref<History>& history, const Tensor view) {
  const Ref<History> base = history->base;
  if (history->is_opaque) {
    if (!enabled(history->edge)) return;
    OPSMITH_RAISE(Runtime, "this tensor is a view that ", history->edge.node->name(),
                  " returned, and its base has been changed in place since; return a clone");
  }
  const Edge origin = enabled(base->edge);
  Edge edge;
  if (origin) {
    edge.node = node_between("view", "of_view", *base->memory, view, view);
    edge.node->inputs.push_back({origin, 0});
  }
  history->writes = base->writes;
  replace_edge(*history, std::move(edge));
}

}  // namespace

Ref<History> history_of(PyObject* tensor) {
  PyObject*& field = reinterpret_cast<bind::TensorObject*>(tensor)->history;
  if (!field) {
    Ref<History> fresh = Ref<History>::make();
    if (!field) field = fresh.release();
  }
  return Ref<History>::borrow(field);
}

Edge edge_of(PyObject* tensor) {
  const Ref<History> history = find_history(tensor);
  if (!history) return {};
  if (history->base && history->writes != history->base->writes)
    renew(history, bind::tensor_of(tensor));
  return enabled(history->edge);
}

Edge keeper_of(PyObject* tensor) {
  if (Edge edge = edge_of(tensor)) return edge;
  const Ref<History> history = history_of(tensor);
  if (history->edge) return history->edge;
  return history->edge = new_leaf(Tensor(bind::tensor_of(tensor)));
}

void set_requires_grad(PyObject* tensor, bool requires_grad) {
  const Edge current = edge_of(tensor);
  if (bool(current) == requires_grad) return;
  if (current && !current.node->is_leaf) {
    OPSMITH_RAISE(Runtime, "only a leaf can stop requiring grad; use detach()");
  }
  const DType dtype = bind::tensor_of(tensor).dtype();
  OPSMITH_CHECK(!requires_grad || is_differentiable(dtype), "a tensor of ", dtype,
                " cannot require grad; convert it to a floating-point dtype");
  keeper_of(tensor).node->is_enabled = requires_grad;
  // A leaf is where its history starts.
  if (requires_grad) history_of(tensor)->base = {};
}

Base base_of(PyObject* tensor) {
  const Ref<History> history = history_of(tensor);
  if (history->base) return {history->base, history->is_opaque};
  if (!history->memory) history->memory = bind::tensor_of(tensor);
  return {history, false};
}

void mark_as_view(PyObject* tensor, Base base, Edge edge) {
  Ref<History> history = Ref<History>::make();
  history->edge = std::move(edge);
  history->writes = base.history->writes;
  history->is_opaque = base.is_opaque;
  history->base = std::move(base.history);
  Py_XSETREF(reinterpret_cast<bind::TensorObject*>(tensor)->history, history.release());
}

bool must_record_write(PyObject* tensor, bool has_gradient_input) {
  const Ref<History> history = find_history(tensor);
  if (!history) return has_gradient_input;
  const Edge origin = enabled(history->base ? history->base->edge : history->edge);
  if (!origin && !has_gradient_input && !edge_of(tensor)) return false;
  if (origin && origin.node->is_leaf) {
    OPSMITH_RAISE(Runtime, history->base ? "a view of a leaf" : "a leaf",
                  " that requires grad cannot be changed in place; do that under no_grad()");
  }
  if (history->base && history->is_opaque) {
    OPSMITH_RAISE(Runtime, "a view that was made under no_grad(), or by a custom function, cannot ",
                  "be changed in place while gradients are recorded; change a clone");
  }
  return true;
}

void record_write(PyObject* tensor, const Edge& edge) {
  const Ref<History> history = history_of(tensor), base = history->base;
  detail::impl(bind::tensor_of(tensor)).storage->recorded_writes += 1;
  if (base) {
    const Tensor view = bind::tensor_of(tensor);
    const Ref<Node> node =
        node_between("write through a view", "of_write", *base->memory, view, *base->memory);
    if (const Edge origin = enabled(base->edge)) node->inputs.push_back({origin, 0, 0});
    node->inputs.push_back({edge, 0, 1});
    replace_edge(*base, {node});
    history->writes = ++base->writes;
  } else {
    ++history->writes;
  }
  replace_edge(*history, edge);
}

void record_rebinding(PyObject* tensor, const Tensor& before, Edge edge) {
  Ref<History> history = find_history(tensor);
  if (!history) return;
  const Tensor after = bind::tensor_of(tensor);
  const Edge old = history->edge;
  Object gradient = old ? std::move(output_at(old).gradient) : Object();
  if (old && old.node->is_leaf) edge = succeed_leaf(old, before, after);
  replace_edge(*history, edge);
  if (history->memory &&
      (has_same_elements(before, after) || (enabled(edge) && edge.node->is_leaf))) {
    history->memory = after;
    ++history->writes;  // So that the gradients of its views pass through the new edge.
  } else if (history->memory) {
    // Other views may see elements that the tensor no longer has, so it becomes one view more.
    history->edge = old;
    mark_as_view(tensor, {history, false}, edge);
  }
  if (!gradient || !edge) return;
  output_at(edge).gradient =
      bind::invoke(bind::package_attribute("_backward", "seen_as").get(),
                   {gradient.get(), geometry(after, after).get(), geometry(before, after).get()});
}

}  // namespace opsmith::autograd
