#include "recorder.h"

#include <algorithm>
#include <cstring>

#include "formulas.h"
#include "history.h"
#include "kit/bind/call.h"
#include "kit/kinds/gradients.h"
#include "saving.h"

namespace opsmith::autograd {
namespace {

using bind::Call;
using bind::Parameter;
using bind::Value;

const detail::Storage* storage_of(PyObject* tensor) {
  return detail::impl(bind::tensor_of(tensor)).storage;
}

// Calls `function(parameter, tensor, item)` for each tensor. `item` is -1 outside a list.
template <class Function>
void for_each_tensor(const Call& call, Function function) {
  for (const Parameter& parameter : call.signature->parameters()) {
    const Value& value = call.slots[parameter.slot];
    if (PyObject* tensor = tensor_in(value)) function(parameter, tensor, -1);
    if (value.tag != Value::Tag::List || !(parameter.flags & bind::kHoldsArrays)) continue;
    for (std::size_t i = 0; i < value.list.size; ++i) {
      if (PyObject* tensor = tensor_in(value.list.items[i])) function(parameter, tensor, int(i));
    }
  }
}

class Recording {
 public:
  Recording(Call& call, PyObject* (*run)(Call&))
      : call_(call),
        run_(run),
        signature_(*call.signature),
        binding_(*call.binding),
        op_(*call.op) {}

  Object run() {
    look_at_arguments();
    if (!sources_.empty() && is_told_to_detach()) return detached(Object(run_(call_)));
    const bool is_needed = !sources_.empty() || records_write_;
    if (!is_needed && !base_.history && !before_) return Object(run_(call_));
    if (is_needed) prepare();
    Object result(run_(call_));
    finish(result.get());
    return result;
  }

 private:
  // An argument that requires grad.
  struct Source {
    const Parameter* parameter;
    int item;
    Edge edge;
    bool is_sparse = false;  // Its values require grad, and no edge leads to them.
    bool is_declared = false;
  };

  // Such an in-place form makes the object a view of what it was, and writes nothing.
  bool rebinds() const {
    return signature_.flags & bind::kInPlace && !(binding_.flags & bind::kAcquires);
  }

  // By `requires_grad=False`. Where that is the default, it says nothing about other gradients.
  bool is_told_to_detach() const {
    if (!(binding_.flags & bind::kMakesLeaves) || call_.get<bool>(binding_.leaf_slot)) return false;
    return !std::ranges::find(signature_.parameters(), binding_.leaf_slot, &Parameter::slot)
                ->fallback;
  }

  static Object detached(Object result) {
    return edge_of(result.get()) ? bind::wrap_tensor(bind::tensor_of(result.get()))
                                 : std::move(result);
  }

  // The tensor keeps its elements and their history, also under no_grad.
  void look_at_rebound(PyObject* tensor) {
    before_ = bind::tensor_of(tensor);
    if (is_recording() && sparse::has_recorded_values(*before_))
      refuse_sparse({signature_.first, -1, {}});
    Edge edge = edge_of(tensor);
    if (edge && edge.node->is_leaf) {
      if (is_recording()) must_record_write(tensor, true);
    } else if (edge) {
      sources_.push_back({signature_.first, -1, std::move(edge)});
    }
  }

  void look_at_arguments() {
    if (rebinds()) return look_at_rebound(bind::object_of(call_.slots[0]));
    const bool records = is_recording();
    PyObject* out = nullptr;
    for_each_tensor(call_, [&](const Parameter& parameter, PyObject* tensor, int item) {
      const bool is_first = parameter.slot == 0;
      if (is_first && binding_.flags & bind::kMakesViews) viewed_ = tensor;
      if (!records) return;
      if (parameter.flags & bind::kWritten || (is_first && signature_.flags & bind::kInPlace))
        written_ = tensor;
      if (parameter.slot == op_.arguments) {
        if (!out || !is_part_of_a_graph(out)) out = tensor;
      } else if (Edge edge = edge_of(tensor)) {
        sources_.push_back({&parameter, item, std::move(edge)});
      } else if (sparse::has_recorded_values(bind::tensor_of(tensor))) {
        sources_.push_back({&parameter, item, {}, true});
      }
    });
    if (out) check_out(out);
    if (written_ && !is_differentiable(bind::tensor_of(written_).dtype())) {
      written_ = nullptr;
      sources_.clear();
    }
    records_write_ = written_ && must_record_write(written_, !sources_.empty());
    if (viewed_ && is_differentiable(bind::tensor_of(viewed_).dtype())) {
      base_ = base_of(viewed_);
      base_.is_opaque |= !records;
    }
  }

  static bool is_part_of_a_graph(PyObject* tensor) {
    const Ref<History> history = find_history(tensor);
    return edge_of(tensor) || (history && history->base && history->base->edge &&
                               history->base->edge.node->is_enabled);
  }

  void check_out(PyObject* out) {
    const bool loses =
        !sources_.empty() && binding_.flags & bind::kHasDerivatives &&
        std::ranges::any_of(formulas_of(binding_), [](auto& f) { return bool(f.function); });
    if (loses || is_part_of_a_graph(out)) {
      OPSMITH_RAISE(Runtime, "no gradient passes through 'out', but an argument requires grad; ",
                    "leave 'out' out, or call under no_grad()");
    }
    sources_.clear();
  }

  // Saves the arguments, while they are as the caller gave them.
  void prepare() {
    node_ = Ref<Node>::make();
    node_->operator_name = op_.name;
    node_->inputs.reserve(sources_.size());
    for (const Formula& formula : formulas_of(binding_)) {
      const std::size_t earlier = node_->inputs.size();
      for (Source& source : sources_) {
        const auto found = std::ranges::find(formula.inputs, source.parameter->slot);
        source.is_declared |= found != formula.inputs.end();
        if (found == formula.inputs.end() || !formula.function) continue;
        if (source.is_sparse) refuse_sparse(source);
        const int position = formula.inputs.size() > 1 ? int(found - formula.inputs.begin()) : -1;
        node_->inputs.push_back(
            {std::move(source.edge), std::uint32_t(node_->steps.size()), position, source.item});
      }
      if (node_->inputs.size() > earlier) add_step(formula);
    }
    if (written_) check_declared();
  }

  void add_step(const Formula& formula) {
    node_->steps.push_back({Object::borrow(formula.function.get()), std::uint32_t(saved_.size()),
                            std::uint32_t(formula.needs.size())});
    for (const Formula::Need& need : formula.needs) {
      if (need.slot >= op_.arguments) {
        later_.emplace_back(saved_.size(), &need);
        saved_.emplace_back();
        continue;
      }
      const auto parameters = signature_.parameters();
      const auto parameter = std::ranges::find(parameters, need.slot, &Parameter::slot);
      OPSMITH_CHECK(parameter != parameters.end(), "the table of derivatives is damaged");
      saved_.push_back(save_argument(call_, *parameter, need.attribute.get(),
                                     written_ ? storage_of(written_) : nullptr));
    }
  }

  [[noreturn]] static void refuse_sparse(const Source& source) {
    OPSMITH_RAISE(Value, "the values of argument '", source.parameter->name,
                  "' were changed in place by a call that requires grad, but no gradient reaches ",
                  "a sparse tensor; pass its .detach(), or call under no_grad()");
  }

  void check_declared() const {
    for (const Source& source : sources_) {
      if (source.is_sparse && !source.is_declared) refuse_sparse(source);
      OPSMITH_CHECK(source.is_declared || is_forced(), "argument '", source.parameter->name,
                    "' requires grad, but the operator has no derivative for it; ",
                    "pass its .detach(), or call under no_grad()");
    }
  }

  // An export takes `force=True` to mean that it may detach.
  bool is_forced() const {
    return std::ranges::any_of(signature_.parameters(), [&](const Parameter& parameter) {
      return std::strcmp(parameter.name, "force") == 0 && call_.get<bool>(parameter.slot);
    });
  }

  void finish(PyObject* result) {
    if (call_.function.role == bind::Role::Constructor) return;
    if (result == viewed_) return;
    if (written_) result = written_;
    const bool is_tuple = PyTuple_Check(result);
    const std::span<PyObject* const> outputs(is_tuple ? &PyTuple_GET_ITEM(result, 0) : &result,
                                             is_tuple ? PyTuple_GET_SIZE(result) : 1);
    if (node_ && std::ranges::any_of(outputs, could_carry_a_gradient)) check_declared();
    if (node_ && node_->inputs.empty() && !records_write_) node_ = {};
    if (node_) complete_node(result, outputs, is_tuple);
    if (records_write_) return record_write(written_, {node_});
    if (before_) return record_rebinding(result, *before_, {node_});
    for (std::uint32_t i = 0; i < outputs.size(); ++i) {
      if (!is_tensor(outputs[i]) || !could_carry_a_gradient(outputs[i])) continue;
      if (base_.history && storage_of(outputs[i]) == detail::impl(*base_.history->memory).storage) {
        mark_as_view(outputs[i], base_, {node_, i});
      } else if (node_) {
        history_of(outputs[i])->edge = {node_, i};
      }
    }
  }

  void complete_node(PyObject* result, std::span<PyObject* const> outputs, bool is_tuple) {
    std::vector<Output> described;
    described.reserve(outputs.size());
    for (PyObject* output : outputs)
      is_tensor(output) ? described.emplace_back(bind::tensor_of(output))
                        : described.emplace_back();
    for (const auto& [at, need] : later_) {
      const std::size_t index = need->slot - op_.arguments;
      OPSMITH_CHECK(index == 0 || index < outputs.size(), "the table of derivatives is damaged");
      saved_[at] =
          save_result(op_.results > 1 ? outputs[index] : result, need->attribute.get(), index);
    }
    node_->outputs = std::move(described);
    node_->takes_tuple = is_tuple;
    if (!saved_.empty()) node_->saved = std::make_shared<std::vector<Saved>>(std::move(saved_));
  }

  static bool is_tensor(PyObject* object) { return PyObject_TypeCheck(object, bind::tensor_class); }

  // What is no tensor is an ndarray or a capsule.
  static bool could_carry_a_gradient(PyObject* output) {
    return !is_tensor(output) || is_differentiable(bind::tensor_of(output).dtype());
  }

  Call& call_;
  PyObject* (*const run_)(Call&);
  const bind::Signature& signature_;
  bind::Binding& binding_;
  const detail::Operator& op_;
  std::vector<Source> sources_;
  // No operator here writes to several arguments, or views another than its first.
  PyObject *written_ = nullptr, *viewed_ = nullptr;
  bool records_write_ = false;
  std::optional<Tensor> before_;  // What the first argument was, if the call rebinds it.
  Base base_{};
  Ref<Node> node_;
  std::vector<Saved> saved_;
  std::vector<std::pair<std::size_t, const Formula::Need*>> later_;  // The results to save.
};

}  // namespace

PyObject* record(Call& call, PyObject* (*run)(Call&)) {
  const bool may_view = call.binding->flags & bind::kMakesViews;
  return may_view || is_recording() ? Recording(call, run).run().release() : run(call);
}

void check_exportable(PyObject* tensor) {
  bind::check_needs_no_gradient(tensor, bind::package_attribute("_ops", "is_grad_enabled").get(),
                                {});
}

}  // namespace opsmith::autograd
