// Runs each node once all that use its outputs have run. Nothing recurses, and no state is in the
// graph, so a hook or another thread may start a pass of its own.
#include "engine.h"

#include <algorithm>
#include <unordered_map>

#include "gradients.h"
#include "streams.h"
#include "sum.h"

namespace opsmith::autograd {
namespace {

class Pass {
 public:
  Pass(std::span<const Edge> targets, Options options)
      : targets_(targets), options_(options), found_(targets.size()) {
    for (std::size_t i = 0; i < targets.size(); ++i) {
      auto& by_output = tasks_[targets[i].node.get()].targets;
      by_output.resize(targets[i].node->outputs.size());
      by_output[targets[i].output].push_back(i);
    }
  }

  std::vector<Object> run(std::vector<Root> roots) {
    for (const Root& root : roots) explore(root.edge.node);
    for (Root& root : roots) add(root.edge, std::move(root.gradient));
    for (auto node = order_.rbegin(); node != order_.rend(); ++node) {
      bind::check(PyErr_CheckSignals());
      visit(*node);
    }
    streams_.join();
    return std::move(found_);
  }

 private:
  struct Task {
    std::vector<Sum> sums;  // One for each output, once any gradient has come.
    std::vector<std::vector<std::size_t>> targets;  // For each output, if any is a target.
    bool is_explored = false;
    bool is_needed = false;
  };

  // Depth first. A node enters the order after all of its inputs, if it leads to a target.
  void explore(const Ref<Node>& root) {
    struct Frame {
      const Ref<Node>* node;
      std::size_t next;
    };
    std::vector<Frame> stack;
    const auto enter = [&](const Ref<Node>& node) {
      if (!std::exchange(tasks_[node.get()].is_explored, true)) stack.push_back({&node, 0});
    };
    for (enter(root); !stack.empty();) {
      const Ref<Node>& node = *stack.back().node;
      if (stack.back().next < node->inputs.size()) {
        enter(node->inputs[stack.back().next++].edge.node);
        continue;
      }
      stack.pop_back();
      Task& task = tasks_[node.get()];
      task.is_needed =
          targets_.empty() ? node->is_enabled : !task.targets.empty() || has_needed_input(*node);
      if (task.is_needed) order_.push_back(node);
    }
  }

  bool is_needed(const Input& input) { return tasks_[input.edge.node.get()].is_needed; }

  bool has_needed_input(const Node& node) {
    return std::ranges::any_of(node.inputs, [&](const Input& input) { return is_needed(input); });
  }

  // A sum is made on the stream of the node that will take it.
  template <class... Term>
  void add(const Edge& edge, Term&&... term) {
    const PassStreams::Guard guard(streams_, edge);
    std::vector<Sum>& sums = tasks_[edge.node.get()].sums;
    sums.resize(edge.node->outputs.size());
    sums[edge.output].add(std::forward<Term>(term)...);
  }

  void visit(const Ref<Node>& node) {
    Task& task = tasks_[node.get()];
    std::vector<Sum> sums = std::move(task.sums);
    if (sums.empty()) return;
    const PassStreams::Guard guard(streams_, *node);
    std::vector<Object> gradients(sums.size());
    for (std::uint32_t i = 0; i < gradients.size(); ++i) {
      Output& output = node->outputs[i];
      if (!(gradients[i] = sums[i].take(output))) continue;
      gradients[i] = run_hooks(std::move(gradients[i]), output);
      bool is_kept = targets_.empty() && output.keeps_gradient;
      if (!task.targets.empty() && !task.targets[i].empty()) {
        is_kept = options_.keeps_gradients;
        for (const std::size_t target : task.targets[i]) {
          if (!is_kept) found_[target] = Object::borrow(gradients[i].get());
        }
      }
      if (!is_kept) continue;
      keep(node->inputs.empty() ? std::move(gradients[i]) : Object::borrow(gradients[i].get()),
           output);
    }
    if (has_needed_input(*node)) run_steps(node, as_argument(*node, std::move(gradients)));
  }

  static Object as_argument(const Node& node, std::vector<Object> gradients) {
    if (!node.takes_tuple) return std::move(gradients[0]);
    return bind::make_tuple(gradients.size(), [&](std::size_t i) {
      if (gradients[i]) return std::move(gradients[i]);
      return node.outputs[i].is_tensor ? zeros_for(node.outputs[i]) : Object::borrow(Py_None);
    });
  }

  // The inputs of one step are next to each other.
  void run_steps(const Ref<Node>& node, Object gradients) {
    Object result;
    std::uint32_t step = 0;
    std::vector<std::pair<Edge, Change>> changes;
    for (const Input& input : node->inputs) {
      if (!is_needed(input)) continue;
      if (!result || input.step != step)
        result = Node::run(node, node->steps[step = input.step], gradients.get());
      Object gradient = item(item(Object::borrow(result.get()), input.position), input.item);
      if (gradient.get() == Py_None) continue;
      if (std::optional<Change> change = Change::from(gradient.get())) {
        changes.emplace_back(input.edge, std::move(*change));
        continue;
      }
      gradient = conform(std::move(gradient), output_at(input.edge), *node);
      add(input.edge, std::move(gradient));
    }
    if (!options_.retains_graph) node->free_saved_tensors();
    // A change can take over the memory of this node's gradient only once nothing else holds it.
    result = {}, gradients = {};
    for (auto& [edge, change] : changes) add(edge, std::move(change), output_at(edge));
  }

  static Object item(Object sequence, int index) {
    return index < 0 ? std::move(sequence) : Object(PySequence_GetItem(sequence.get(), index));
  }

  const std::span<const Edge> targets_;
  const Options options_;
  std::vector<Object> found_;
  std::unordered_map<const Node*, Task> tasks_;
  std::vector<Ref<Node>> order_;
  PassStreams streams_;
};

}  // namespace

std::vector<Object> run_backward(std::vector<Root> roots, std::span<const Edge> targets,
                                 Options options) {
  const RecordingGuard guard(options.creates_graph);
  return Pass(targets, options).run(std::move(roots));
}

}  // namespace opsmith::autograd
