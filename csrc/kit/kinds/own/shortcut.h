// Takes the calls whose arguments are own tensors, small ints, floats, bools and None, and hands
// any other, or any error, to the full parser.
#pragma once

#include "../../bind/tables.h"

namespace opsmith::bind {

// Marks the overloads, and their parameters, that `try_shortcut` can serve.
void plan_shortcuts(const Function& function);

}  // namespace opsmith::bind
