#include "calls.h"

#include <cstdlib>

#include "../bind/shortcut.h"
#include "kept.h"

namespace opsmith::bind {
namespace {

// With a null `uses` it only counts.
std::size_t gather_objects(const Parameter& parameter, const Value& value, ObjectUse* uses,
                           std::size_t count) {
  if (value.tag == Value::Tag::Plain) {
    if (uses) uses[count] = {value.declared.data, &instance_at(value.declared.owner), &parameter};
    return count + 1;
  }
  for (std::size_t i = 0; value.tag == Value::Tag::List && i < value.list.size; ++i)
    count = gather_objects(parameter, value.list.items[i], uses, count);
  return count;
}

std::span<const ObjectUse> objects_of(Call& call) {
  const auto gather = [&](ObjectUse* uses) {
    std::size_t count = 0;
    for (const Parameter& parameter : call.signature->parameters()) {
      if (parameter.flags & kHoldsObjects)
        count = gather_objects(parameter, call.slots[parameter.slot], uses, count);
    }
    return count;
  };
  ObjectUse* uses = call.arena.reserve<ObjectUse>(gather(nullptr));
  const std::size_t count = gather(uses);
  if (count < 2) return {uses, count};
  std::qsort(uses, count, sizeof *uses, [](const void* a, const void* b) {
    const void *first = static_cast<const ObjectUse*>(a)->object,
               *second = static_cast<const ObjectUse*>(b)->object;
    return std::less()(second, first) - std::less()(first, second);
  });
  ObjectUse* last = uses;
  for (const ObjectUse& use : std::span(uses + 1, count - 1)) {
    const bool is_repeated = use.object == last->object;
    const ObjectUse &written = use.writes() ? use : *last, &other = use.writes() ? *last : use;
    OPSMITH_CHECK(!is_repeated || !written.writes(), "argument '", written.parameter->name,
                  "' is written to, but the same object is also given as '", other.parameter->name,
                  "'; pass a copy");
    if (!is_repeated) ++last;
    if (!is_repeated || use.parameter->flags & kLends) *last = use;
  }
  return {uses, last + 1};
}

bool has_views(const void* object) {
  const auto ask = detail::atomic::load<detail::kAcquire>(is_on_loan);
  return ask && ask(object);
}

struct InstanceReceiver {
  static bool hold(PyObject* self, Value& value) { return hold_instance(self, value); }

  // The call has no array, and no other object than `self`.
  [[gnu::always_inline]] static PyObject* run(Call& call) {
    const Signature& signature = *call.signature;
    call.kind = library().kinds[0];
    if (signature.flags & kHasSelf) {
      const bool may_be_lent = is_on_loan && signature.first->flags & kWritten;
      if (!Claim::are_none() || instance_at(call.self).kept || may_be_lent)
        return run_with_objects(call);
    }
    call.keeping = nullptr;
    {
      const detail::ScratchScope scratch;
      call.op->run(call);
    }
    return call.op->results ? results_of(call) : Py_NewRef(Py_None);
  }
};

}  // namespace

PyObject* with_claim(Call& call, PyObject* (*run)(Call&, std::span<const ObjectUse>)) {
  const std::span<const ObjectUse> uses = objects_of(call);
  const Claim claim(uses);
  bool has_kept = !(call.binding->flags & kSeesOnlyViews);
  for (const ObjectUse& use : uses) {
    has_kept |= use.instance->kept != nullptr;
    if (use.writes() && has_views(use.object)) {
      const Error error(ErrorKind::Buffer,
                        "the object cannot be written to while an array views its memory; delete "
                        "that, or keep a copy");
      throw detail::ArgumentError(error, use.parameter->slot);
    }
  }
  call.keeping = nullptr;
  if (!has_kept) return run(call, uses);
  Keeping keeping(call, uses);
  call.keeping = &keeping;
  const auto note_what_is_kept = [&] {
    for (const ObjectUse& use : uses) {
      if (use.writes()) keeping.pass_to(*use.instance);
    }
  };
  Object result;
  try {
    result = Object(run(call, uses));
  } catch (...) {
    // An exception that is not C++'s own is CPython ending this thread.
    if (!std::current_exception()) wait_for_process_to_end();
    note_what_is_kept();
    throw;
  }
  note_what_is_kept();
  return result.release();
}

PyObject* run_with_objects(Call& call) {
  return with_claim(call, [](Call& claimed, std::span<const ObjectUse>) { return run(claimed); });
}

[[gnu::cold]] void plan_member(const Function& function) {
  for (Signature& signature : function.signatures()) {
    bool is_plain = !signature.binding->execute;
    for (const Parameter& parameter : signature.parameters())
      is_plain &= !(parameter.flags & (kHoldsArrays | kLends));
    if (is_plain) plan_shortcut(signature);
  }
}

PyObject* call_member(PyObject* self, PyObject* const* args, std::ptrdiff_t count,
                      PyObject* keywords, const Function& function) {
  return keywords
             ? call_by_shortcut<InstanceReceiver, true>(self, args, count, keywords, function)
             : call_by_shortcut<InstanceReceiver, false>(self, args, count, keywords, function);
}

PyObject* call_for_iterator(PyObject* self, PyObject* const* args, std::ptrdiff_t count,
                            PyObject* keywords, const Function& function) {
  PyObject* items = call_member(self, args, count, keywords, function);
  return items ? PyObject_GetIter(Object(items).get()) : nullptr;
}

}  // namespace opsmith::bind
