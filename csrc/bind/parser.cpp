// Matches any call against a function's overloads, and runs the first that takes it.
#include "parser.h"

#include "arrays.h"
#include "mismatch.h"

namespace opsmith::bind {

class Parser {
 public:
  Parser(PyObject* self, PyObject* const* args, Py_ssize_t positional, PyObject* keywords,
         const Function& function, bool is_rehearsal = false)
      : function_(function),
        args_(args),
        positional_(positional),
        keywords_(keywords),
        call_(self, function.role) {
    call_.culprit = nullptr;
    call_.complaint = nullptr;
    call_.is_rehearsal = is_rehearsal;
  }

  // Without `may_divert`, the call is one that has been diverted already.
  PyObject* run(bool may_divert) {
    try {
      if (count_torch_modes && may_divert) {
        Object traced = call_traced(function_, {args_, positional_, keywords_});
        if (traced) return traced.release();
      }
      for (const Signature& signature : function_.signatures()) {
        const Match match = bind(signature);
        if (match == Match::Yes) return call(signature, may_divert);
        if (match == Match::BadValue) break;
      }
      return refuse();
    } catch (const Rehearsed&) {
      const Object results = call_.result_ ? Object(call_.result_) : new_tuple(0);
      return PySequence_List(results.get());
    } catch (...) {
      return call_.fail(function_);
    }
  }

 private:
  using Reason = Mismatch::Reason;

  Match bind(const Signature& signature) {
    const bool has_varargs = signature.flags & kVarargs;
    if (positional_ > signature.positional && !has_varargs) {
      return note(Reason::TooMany, signature, nullptr, nullptr);
    }
    Value* const slots = call_.slots_ = call_.arena.reserve<Value>(signature.op->slots());
    const Parameter* parameter = signature.first;
    const Parameter* const end = parameter + signature.count;
    worst_ = Match::Yes;
    call_.kind = nullptr;
    if (signature.flags & kHasSelf) {
      call_.kind = &own_kind;
      hold_own(call_.self_, slots[parameter++->slot]);
    }
    if (has_varargs) {
      if (!bind_varargs(signature, *parameter++)) return Match::No;
    } else {
      for (Py_ssize_t i = 0; i < positional_; ++i, ++parameter) {
        if (!convert(signature, *parameter, args_[i], slots[parameter->slot])) return Match::No;
      }
    }
    Py_ssize_t unused = keywords_ ? PyTuple_GET_SIZE(keywords_) : 0;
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
    call_.slots_[parameter.slot] = Value(items, positional_);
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
    for (Py_ssize_t i = 0; i < PyTuple_GET_SIZE(keywords_); ++i) {
      PyObject* keyword = PyTuple_GET_ITEM(keywords_, i);
      // Keywords that are written in source are interned, so identity decides for them.
      if (keyword == parameter.key ||
          (!PyUnicode_CHECK_INTERNED(keyword) && PyUnicode_Compare(keyword, parameter.key) == 0)) {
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

  PyObject* call(const Signature& signature, bool may_divert) {
    const Operator& op = *signature.op;
    if (op.deprecation && may_divert) {
      check(PyErr_WarnFormat(PyExc_DeprecationWarning, 1, "%s is deprecated: %s", function_.name,
                             op.deprecation));
    }
    if (call_.is_rehearsal) {
      for (int i = 1; i <= op.results; ++i) call_.slots_[op.arguments + i] = nullptr;
    }
    try {
      if (op.run) return call_.run(signature);
    } catch (const NeedsGradient&) {
      OPSMITH_CHECK(may_divert, "a tensor requires grad, where none should");
      return call_with_gradient(function_, signature, {args_, positional_, keywords_});
    }
    const bool has_out = signature.out_name && call_.slots_[op.arguments].tag != Value::Tag::None;
    return PyErr_Format(PyExc_NotImplementedError, "%s has no kernel",
                        has_out ? signature.out_name : op.name);
  }

  [[gnu::cold, gnu::noinline]] PyObject* refuse() {
    if (function_.role == Role::Operator && positional_ == 1 && !keywords_) {
      bool is_other_type = true;
      for (const Mismatch* each = mismatches_; each; each = each->earlier) {
        is_other_type = is_other_type && each->reason < Reason::Choice;
      }
      if (is_other_type && may_decline(function_, args_[0])) Py_RETURN_NOTIMPLEMENTED;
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
  Call call_;
};

PyObject* Call::fail(const Function& function) {
  restore_gil();
  Py_CLEAR(result_);
  raise_current_exception(function.name);
  adapt_to_protocol(function);
  return nullptr;
}

PyObject* parse_and_call(PyObject* self, PyObject* const* args, std::ptrdiff_t count,
                         PyObject* keywords, const Function& function) {
  return Parser(self, args, count, keywords, function).run(true);
}

PyObject* call_overload(PyObject* const* args, std::ptrdiff_t count, PyObject* keywords,
                        const Function& overload, bool is_rehearsal) {
  return Parser(nullptr, args, count, keywords, overload, is_rehearsal).run(false);
}

}  // namespace opsmith::bind
