// The graph: a node for each call that was recorded, and one for each leaf.
#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "kit/core/tensor.h"
#include "ref.h"
#include "sparse/sparse.h"

namespace opsmith::autograd {

struct Node;

// One output of a node. It is empty for a tensor that does not require grad.
struct Edge {
  explicit operator bool() const { return bool(node); }

  Ref<Node> node;
  std::uint32_t output = 0;
};

// A tensor as it was when a call was recorded. It is apart from its Python object, so that neither
// a swap nor a later history changes it.
struct SavedTensor {
  SavedTensor(const Tensor& saved, Edge from)
      : tensor(saved), version(sparse::version_of(saved)), edge(std::move(from)) {}

  Tensor tensor;
  std::uint32_t version;
  Edge edge;
  int own_output = -1;  // Stands for an edge to the node that saved it, which would be a cycle.
};

// An argument of a formula: an object, a tensor, or a tuple of tensors and None.
struct Saved {
  Object object;
  std::optional<SavedTensor> tensor;
  std::vector<std::optional<SavedTensor>> items;
};

// A Python function from the outputs' gradients and some saved values to the inputs' gradients.
struct Step {
  Object function;
  std::uint32_t first_saved, saved_count;
};

// Says where an input's gradient goes, and where in a step's result it is found. `position` and
// then `item` index that result, unless they are negative.
struct Input {
  Edge edge;
  std::uint32_t step;
  std::int32_t position = -1, item = -1;
};

// What a gradient must be like, and who wants to see it.
struct Output {
  Output() = default;
  explicit Output(const Tensor& tensor);

  bool is_on_device() const { return !place.is_cpu() && place.has_data(); }

  std::vector<std::int64_t> shape;
  std::vector<std::int64_t> strides;  // Those of a kept gradient. Empty for contiguous ones.
  DType dtype = DType::Bool;
  detail::Place place;
  bool is_tensor = false;
  bool keeps_gradient = false;
  void* stream = nullptr;  // The handle of the one that was current, if it is on a device.
  Object gradient;
  Object hooks;  // A dict of functions.
};

struct Node {
  static constexpr const char* kTypeName = "opsmith._C._Node";
  static void count(int change);
  void show(Visitor& visitor) const;

  std::string name() const;

  // Calls a step's function. Raises if what it needs was freed, or written to since.
  static Object run(const Ref<Node>& node, const Step& step, PyObject* gradients);
  void free_saved_tensors();

  const char* operator_name = nullptr;
  Object class_name;  // That of a custom function.
  std::vector<Input> inputs;
  std::vector<Output> outputs;  // A tensor's edge indexes it, so it never shrinks.
  std::vector<Step> steps;
  std::shared_ptr<std::vector<Saved>> saved;  // A running step shares it.
  bool takes_tuple = false;                   // Otherwise the steps take the one output's gradient.
  bool is_leaf = false;
  bool is_enabled = true;  // A leaf that no longer requires grad keeps its node, for its gradient.
};

inline Output& output_at(const Edge& edge) { return edge.node->outputs[edge.output]; }

inline bool is_differentiable(DType dtype) {
  return detail::category(dtype) >= detail::Category::Floating;
}

inline bool is_complex_dtype(DType dtype) {
  return detail::category(dtype) == detail::Category::Complex;
}

// Whether this thread records calls.
bool& is_recording();

class RecordingGuard {
 public:
  explicit RecordingGuard(bool records) : earlier_(std::exchange(is_recording(), records)) {}
  RecordingGuard(const RecordingGuard&) = delete;
  ~RecordingGuard() { is_recording() = earlier_; }

 private:
  bool earlier_;
};

}  // namespace opsmith::autograd
