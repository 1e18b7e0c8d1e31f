#pragma once

#include <span>

#include "node.h"

namespace opsmith::autograd {

struct Root {
  Edge edge;
  Object gradient;
};

struct Options {
  bool retains_graph;
  bool creates_graph;
  bool keeps_gradients;  // They are added to each tensor's own, and not returned.
};

// Passes gradients from the roots to the targets, or to all the leaves if there are no targets.
// Gives an item for each target, which is null if no gradient has reached it or if it was kept.
std::vector<Object> run_backward(std::vector<Root> roots, std::span<const Edge> targets,
                                 Options options);

}  // namespace opsmith::autograd
