// Dask's arrays. The package's `_calls.dask` maps a call over their blocks.
#include "../bind/imports.h"
#include "deferred.h"

namespace opsmith::bind {
namespace {

Imported dask_array_class("dask.array.core", "Array");

PyObject* divert_to_dask(Call& call, Arguments arguments) {
  static Kept<> map_blocks;
  if (!is_deferred(*call.binding)) return answer_at_once(call);
  return forward_match(package_function(map_blocks, "_calls.dask", "call"), call, arguments)
      .release();
}

}  // namespace

extern constexpr ArrayKind dask_kind{
    .name = "dask.array.Array",
    .holds = [](PyObject* object) { return dask_array_class.has_instance(object); },
    .borrow = [](PyObject*, const Use&) -> Tensor {
      OPSMITH_RAISE(Value, "a Dask array has no values yet; pass its .compute()");
    },
    .wrap = refuse_made_tensor,
    .divert = divert_to_dask,
    .define = [](PyObject* module) { define_run(module), define_describe(module); },
    .holds_ndarrays = true,
};

}  // namespace opsmith::bind
