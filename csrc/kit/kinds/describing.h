// A call on arrays of which only the shapes and the dtypes are known.
#pragma once

#include "../bind/call.h"

namespace opsmith::bind {

inline constexpr detail::Place kWithoutValues{Device(), /*is_fake=*/true};

// Gives each of the call's arrays the tensor that `like` makes for it.
void give_tensors(Call& call, Tensor (*like)(PyObject* array));

// Runs an operator that does not work on elements. It raises NotImplementedError if it reads one.
PyObject* run_without_values(Call& call);

// Runs `infer`, after which the slot of a result is None only if that is optional and absent.
void describe_results(Call& call);

}  // namespace opsmith::bind
