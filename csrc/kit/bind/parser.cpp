// Matches any call against a function's overloads, and runs the first that takes it.
#include "parser.h"

#include "mismatch.h"
#include "steps.h"
#include "tensor_object.h"

namespace opsmith::bind {
namespace {

class Parser {
 public:
  Parser(PyObject* self, Arguments arguments, const Function& function)
      : function_(function),
        args_(arguments.values),
        positional_(arguments.positional),
        keywords_(arguments.keywords),
        call_(self, function) {}

  // `finish` is null unless the call is the second half of another.
  PyObject* run(PyObject* (*finish)(Call&)) {
    try {
      for (const Signature& signature : function_.signatures()) {
        const Match match = match_arguments(signature);
        if (match == Match::Yes) return call(signature, finish);
        if (match == Match::BadValue) break;
      }
      return refuse(/*may_rescue=*/!finish && function_.role == Role::Function);
    } catch (...) {
      return fail(call_);
    }
  }

 private:
  using Reason = Mismatch::Reason;

  Match match_arguments(const Signature& signature) {
    const bool has_varargs = signature.flags & kVarargs;
    if (positional_ > signature.positional && !has_varargs) {
      return note(Reason::TooMany, signature, nullptr, nullptr);
    }
    Value* const slots = call_.slots = call_.arena.reserve<Value>(signature.binding->op->slots());
    const Parameter* parameter = signature.first;
    const Parameter* const end = parameter + signature.count;
    worst_ = Match::Yes;
    call_.kind = nullptr;
    if (signature.flags & kHasSelf) {
      Value& self = slots[parameter->slot];
      if (function_.is_of_tensor) {
        call_.kind = library().kinds[0];
        hold_own(call_.self, self);
      } else if (!convert(signature, *parameter, call_.self, self)) {
        return Match::No;
      }
      ++parameter;
    }
    if (has_varargs) {
      if (!bind_varargs(signature, *parameter++)) return Match::No;
    } else {
      for (Py_ssize_t i = 0; i < positional_; ++i, ++parameter) {
        if (!convert(signature, *parameter, args_[i], slots[parameter->slot])) return Match::No;
      }
    }
    Py_ssize_t unused = keywords_ ? tuple_size(keywords_) : 0;
    for (; parameter != end; ++parameter) {
      if (PyObject* argument = unused ? find_keyword(*parameter) : nullptr) {
        if (!convert(signature, *parameter, argument, slots[parameter->slot])) return Match::No;
        --unused;
      } else if (parameter->fallback) {
        slots[parameter->slot] = *parameter->fallback;
      } else {
        return note(Reason::Missing, signature, parameter, nullptr);
      }
    }
    if (unused) return note(Reason::Keyword, signature, nullptr, nullptr);
    if (worst_ != Match::Yes) {
      call_.complaint = doubt_.complaint;
      note(worst_ == Match::BadValue ? Reason::Value : Reason::Choice, signature, doubt_.parameter,
           doubt_.argument);
    }
    return worst_;
  }

  bool bind_varargs(const Signature& signature, const Parameter& parameter) {
    if (positional_ == 0) {
      note(Reason::Missing, signature, &parameter, nullptr);
      return false;
    }
    Value* items = call_.arena.reserve<Value>(positional_);
    call_.slots[parameter.slot] = Value(items, positional_);
    for (Py_ssize_t i = 0; i < positional_; ++i) {
      if (!convert(signature, parameter, args_[i], items[i])) return false;
    }
    return true;
  }

  // Whether the type is right. A bad value is only remembered, as the overload may yet not match.
  [[gnu::always_inline]] bool convert(const Signature& signature, const Parameter& parameter,
                                      PyObject* argument, Value& value) {
    const Match match = parameter.type->convert(call_, *parameter.type, argument, value);
    if (match == Match::Yes) [[likely]] {
      return true;
    }
    if (match == Match::No) {
      note(Reason::Type, signature, &parameter, argument);
      return false;
    }
    if (match > worst_) {
      worst_ = match;
      doubt_ = {&parameter, argument, call_.complaint};
    }
    return true;
  }

  PyObject* find_keyword(const Parameter& parameter) const {
    if (!(parameter.flags & kNamed)) return nullptr;
    for (Py_ssize_t i = 0; i < tuple_size(keywords_); ++i) {
      PyObject* keyword = tuple_item(keywords_, i);
      // Keywords that are written in source are interned, so identity decides for them.
      if (keyword == parameter.key ||
          (!is_interned(keyword) && PyUnicode_Compare(keyword, parameter.key) == 0)) {
        return args_[positional_ + i];
      }
    }
    return nullptr;
  }

  Match note(Reason reason, const Signature& signature, const Parameter* parameter,
             PyObject* argument) {
    mismatches_ = ::new (call_.arena.reserve<Mismatch>(1)) Mismatch{
        reason, &signature, parameter, argument, call_.culprit, call_.complaint, mismatches_};
    call_.culprit = nullptr;
    call_.complaint = nullptr;
    return Match::No;
  }

  PyObject* call(const Signature& signature, PyObject* (*finish)(Call&)) {
    call_.choose(signature);
    if (!call_.kind) call_.kind = library().kinds[0];
    const Binding& binding = *signature.binding;
    if (binding.deprecation && !finish) {
      check(PyErr_WarnFormat(PyExc_DeprecationWarning, 1, "%s is deprecated: %s", function_.name,
                             binding.deprecation));
    }
    if (binding.flags & kLacksKernel) {
      const bool has_out = signature.out_name && call_.out().tag != Value::Tag::None;
      return PyErr_Format(PyExc_NotImplementedError, "%s has no kernel",
                          has_out ? signature.out_name : call_.op->name);
    }
    if (call_.kind->divert && !finish) [[unlikely]] {
      if (PyObject* result = call_.kind->divert(call_, {args_, positional_, keywords_}))
        return result;
    }
    try {
      return finish ? finish(call_) : run_any(call_);
    } catch (const Redirection& redirection) {
      OPSMITH_CHECK(!finish, "a tensor requires grad, where none should");
      return redirection.call(call_, {args_, positional_, keywords_});
    }
  }

  [[gnu::cold, gnu::noinline]] PyObject* refuse(bool may_rescue) {
    for (const ArrayKind* kind : library().taken_kinds()) {
      if (!may_rescue || !kind->rescue) continue;
      if (PyObject* result = kind->rescue(function_, {args_, positional_, keywords_}))
        return result;
    }
    if (function_.declines && positional_ == 1 && !keywords_) {
      bool is_other_type = true;
      for (const Mismatch* each = mismatches_; each; each = each->earlier) {
        is_other_type = is_other_type && each->reason < Reason::Choice;
      }
      if (is_other_type && function_.declines(function_, args_[0]))
        return Py_NewRef(Py_NotImplemented);
    }
    raise_mismatch(function_, *mismatches_, positional_, keywords_);
    return nullptr;
  }

  const Function& function_;
  PyObject* const* const args_;
  const Py_ssize_t positional_;
  PyObject* const keywords_;
  const Mismatch* mismatches_ = nullptr;
  Match worst_;
  struct {
    const Parameter* parameter;
    PyObject* argument;
    const char* complaint;
  } doubt_;
  Parse call_;
};

[[gnu::noinline]] PyObject* parse(PyObject* self, Arguments arguments, const Function& function,
                                  PyObject* (*finish)(Call&)) {
  return Parser(self, arguments, function).run(finish);
}

}  // namespace

PyObject* parse_and_call(PyObject* self, PyObject* const* args, std::ptrdiff_t count,
                         PyObject* keywords, const Function& function) {
  return parse(self, {args, count, keywords}, function, nullptr);
}

PyObject* call_overload(Arguments arguments, const Function& overload, PyObject* (*run)(Call&)) {
  if (!(overload.first->flags & kHasSelf)) return parse(nullptr, arguments, overload, run);
  const auto [values, positional, keywords] = arguments;
  if (positional == 0) return PyErr_Format(PyExc_TypeError, "a method needs its object");
  return parse(values[0], {values + 1, positional - 1, keywords}, overload, run);
}

}  // namespace opsmith::bind
