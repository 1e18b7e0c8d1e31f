// The table that the generator writes to `_derivatives.py`, read when it is first needed.
#pragma once

#include <vector>

#include "kit/bind/tables.h"
#include "ref.h"

namespace opsmith::autograd {

struct Formula {
  struct Need {
    int slot;
    Object attribute;  // Null for the value itself.
  };

  std::vector<int> inputs;
  Object function;  // Null if no gradient reaches those inputs.
  std::vector<Need> needs;
};

const std::vector<Formula>& formulas_of(bind::Binding& binding);

}  // namespace opsmith::autograd
