#include "shortcut.h"

#include "../../bind/shortcut.h"
#include "../own.h"

namespace opsmith::bind {
namespace {

struct TensorReceiver {
  static bool hold(PyObject* self, Value& value) { return hold_own(self, value), true; }

  [[gnu::always_inline]] static PyObject* run(Call& call) {
    call.kind = &own_kind;
    return bind::run(call);
  }
};

}  // namespace

void plan_shortcuts(const Function& function) {
  if (library().taken > 1) return;
  for (Signature& signature : function.signatures()) {
    if (!signature.binding->with_objects) plan_shortcut(signature);
  }
}

PyObject* try_shortcut(PyObject* self, PyObject* const* args, std::ptrdiff_t count,
                       PyObject* keywords, const Function& function) {
  return keywords ? call_by_shortcut<TensorReceiver, true>(self, args, count, keywords, function)
                  : call_by_shortcut<TensorReceiver, false>(self, args, count, keywords, function);
}

}  // namespace opsmith::bind
