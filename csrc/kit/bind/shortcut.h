// Takes the calls whose arguments are numbers, None and own tensors, without a full parse.
#pragma once

#include "steps.h"
#include "tensor_object.h"

namespace opsmith::bind {

inline constexpr std::size_t kMostSlots = 16;

// Whether the int is small enough to read without a call, as nearly every one is.
inline bool read_small_int(PyObject* object, std::int64_t& value) {
  [[maybe_unused]] auto* number = reinterpret_cast<PyLongObject*>(object);
#ifdef Py_LIMITED_API
  int overflow;
  value = PyLong_AsLongLongAndOverflow(object, &overflow);
  if (overflow) return false;
#elif PY_VERSION_HEX >= 0x030C0000
  if (!PyUnstable_Long_IsCompact(number)) return false;
  value = PyUnstable_Long_CompactValue(number);
#else
  const Py_ssize_t digits = Py_SIZE(object);
  if (digits < -1 || digits > 1) return false;
  value = digits ? digits * static_cast<std::int64_t>(number->ob_digit[0]) : 0;
#endif
  return true;
}

enum class Outcome { Taken, Refused, Unknown };

[[gnu::always_inline]] inline Outcome take(const Parameter& parameter, PyObject* object,
                                           Value* slots) {
  Value& value = slots[parameter.slot];
  const Shortcut shortcut = parameter.shortcut;
  value.tag = Value::Tag::Plain;
  if (shortcut == Shortcut::Int && PyLong_CheckExact(object)) {
    return read_small_int(object, value.integer) ? Outcome::Taken : Outcome::Unknown;
  }
  if (shortcut == Shortcut::Tensor && Py_IS_TYPE(object, tensor_class)) {
    hold_own(object, value);
    return Outcome::Taken;
  }
  if (object == Py_None) {
    value.tag = Value::Tag::None;
    const bool takes_none = shortcut == Shortcut::None || parameter.type->is_optional;
    return takes_none ? Outcome::Taken : Outcome::Refused;
  }
  if (shortcut == Shortcut::None) return Outcome::Refused;
  if (shortcut == Shortcut::Float && PyFloat_CheckExact(object)) {
    value.real = float_value(object);
  } else if (shortcut == Shortcut::Scalar && PyFloat_CheckExact(object)) {
    value.scalar = float_value(object);
  } else if (shortcut == Shortcut::Bool && PyBool_Check(object)) {
    value.integer = object == Py_True;
  } else {
    return Outcome::Unknown;
  }
  return Outcome::Taken;
}

[[gnu::always_inline]] inline Outcome take_all(const Signature& signature, PyObject* const* args,
                                               Py_ssize_t count, PyObject* keywords, Value* slots) {
  if (!(signature.flags & kHasShortcut)) return Outcome::Unknown;
  if (count > signature.positional) return Outcome::Refused;
  const Parameter* parameter = signature.first + (signature.flags & kHasSelf);
  for (Py_ssize_t i = 0; i < count; ++i) {
    const Outcome outcome = take(*parameter++, args[i], slots);
    if (outcome != Outcome::Taken) return outcome;
  }
  // Keywords that come in the parameters' order, which is how they are usually written.
  Py_ssize_t used = 0;
  const Py_ssize_t named = keywords ? tuple_size(keywords) : 0;
  for (const Parameter* end = signature.first + signature.count; parameter != end; ++parameter) {
    if (used < named && tuple_item(keywords, used) == parameter->key && parameter->flags & kNamed) {
      const Outcome outcome = take(*parameter, args[count + used++], slots);
      if (outcome != Outcome::Taken) return outcome;
    } else if (parameter->fallback) {
      slots[parameter->slot] = *parameter->fallback;
    } else {
      return named ? Outcome::Unknown : Outcome::Refused;
    }
  }
  return used == named ? Outcome::Taken : Outcome::Unknown;
}

inline void plan_shortcut(Signature& signature) {
  const Binding& binding = *signature.binding;
  if (signature.flags & kVarargs || binding.flags & kLacksKernel || binding.deprecation ||
      binding.op->slots() > kMostSlots) {
    return;
  }
  for (const Parameter& parameter : signature.parameters()) {
    if (parameter.type->gives_none_a_meaning) return;
  }
  signature.flags |= kHasShortcut;
  for (Parameter& parameter : signature.parameters())
    parameter.shortcut =
        (parameter.type->is_optional ? parameter.type->element : parameter.type)->shortcut;
}

// `Receiver::hold` puts `self` in its slot, and `Receiver::run` runs the call.
template <class Receiver, bool HasKeywords>
[[gnu::noinline]] PyObject* call_by_shortcut(PyObject* self, PyObject* const* args,
                                             Py_ssize_t count, PyObject* keywords,
                                             const Function& function) {
  if (!HasKeywords) keywords = nullptr;
  Value slots[kMostSlots];
  for (const Signature& signature : function.signatures()) {
    const Outcome outcome = take_all(signature, args, count, keywords, slots);
    if (outcome == Outcome::Refused) continue;
    if (outcome == Outcome::Unknown) break;
    if (signature.flags & kHasSelf && !Receiver::hold(self, slots[signature.first->slot])) break;
    Call call(self, function);
    call.choose(signature);
    call.slots = slots;
    try {
      return Receiver::run(call);
    } catch (...) {
      return fail(call);
    }
  }
  return parse_and_call(self, args, count, keywords, function);
}

}  // namespace opsmith::bind
