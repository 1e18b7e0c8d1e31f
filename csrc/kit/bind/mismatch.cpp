#include "mismatch.h"

#include <string>

#include "arrays.h"
#include "tensor_object.h"

namespace opsmith::bind {
namespace {

using detail::join;
using Reason = Mismatch::Reason;

std::span<const Parameter> written_parameters(const Signature& signature) {
  const std::size_t first = signature.flags & kHasSelf ? 1 : 0;
  std::size_t end = first + signature.positional;
  while (end < signature.parameters().size() && signature.parameters()[end].flags & kNamed) {
    ++end;
  }
  return signature.parameters().subspan(first, end - first);
}

// The position of the parameter that takes a keyword, or -1.
Py_ssize_t position_of(const Signature& signature, PyObject* keyword) {
  const std::span<const Parameter> parameters = written_parameters(signature);
  for (const Parameter& parameter : parameters) {
    if (parameter.flags & kNamed && PyUnicode_Compare(keyword, parameter.key) == 0) {
      return &parameter - parameters.data();
    }
  }
  return -1;
}

[[gnu::cold]] std::string encoded(const Object& text) {
  const Object bytes(PyUnicode_AsEncodedString(text.get(), "utf-8", "backslashreplace"));
  return PyBytes_AsString(bytes.get());
}

[[gnu::cold]] std::string shown(PyObject* object) {
  return encoded(Object(PyUnicode_FromFormat("%.80R", object)));
}

// Each library has a `dtype` of its own, so a class that reads like the expected one gets its
// package.
[[gnu::cold]] std::string class_name(PyObject* object, const std::string& expected) {
  if (object == Py_None) return "None";
  if (const ArrayKind* kind = any_kind_of(object); kind && !kind->is_own) return kind->name;
  PyTypeObject* type = Py_TYPE(object);
  const std::string name = type_name(type);
  if (!PyType_HasFeature(type, Py_TPFLAGS_HEAPTYPE) || expected.find(name) == expected.npos)
    return name;
  const Object module(
      PyObject_Str(attribute(reinterpret_cast<PyObject*>(type), "__module__").get()));
  const std::string path = encoded(module);
  // The small classes of a library, whose name may be dotted, are in its private module.
  const std::size_t end = path.ends_with("._types") ? path.rfind('.') : path.find('.');
  return join({path.substr(0, end), ".", name});
}

// What is wrong with the keywords for this overload. Empty if nothing is.
[[gnu::cold]] std::string keyword_fault(const Signature& signature, Py_ssize_t positional,
                                        PyObject* keywords) {
  const Py_ssize_t filled = positional < signature.positional ? positional : signature.positional;
  for (Py_ssize_t i = 0; keywords && i < tuple_size(keywords); ++i) {
    PyObject* keyword = tuple_item(keywords, i);
    const Py_ssize_t position = position_of(signature, keyword);
    if (position < 0) return "got an unexpected keyword argument " + shown(keyword);
    if (position < filled) return "got two values for the argument " + shown(keyword);
  }
  return "";
}

// The overload that came closest: one that knows the keywords, and then one that got furthest.
const Mismatch& closest(const Mismatch& latest, Py_ssize_t positional, PyObject* keywords) {
  const Mismatch* best = nullptr;
  long best_score = -1;
  for (const Mismatch* each = &latest; each; each = each->earlier) {
    const Signature& signature = *each->signature;
    long score = each->parameter ? 1 + (each->parameter - signature.parameters().data()) : 0;
    score = score * 8 + static_cast<long>(each->reason);
    if (each->reason == Reason::TooMany) score = signature.positional - 256;
    if (each->reason >= Reason::Choice) score += static_cast<long>(each->reason) << 20;
    if (keyword_fault(signature, positional, keywords).empty()) score += 1 << 16;
    if (!best || score >= best_score) best = each, best_score = score;
  }
  return *best;
}

// The length of a union's first member. A bar within brackets or quotes does not end it.
std::size_t first_member(std::string_view types) {
  int depth = 0;
  char quote = 0;
  for (std::size_t i = 0; i < types.size(); ++i) {
    const char c = types[i];
    if (quote) {
      i += c == '\\';
      quote = c == quote ? 0 : quote;
    } else if (c == '\'' || c == '"') {
      quote = c;
    } else if (c == '|' && !depth) {
      return i - 1;
    } else {
      depth += (c == '[') - (c == ']');
    }
  }
  return types.size();
}

// All that any overload takes where this one failed, each type once. `seen` has them between bars.
[[gnu::cold]] std::string alternatives(const Mismatch& chosen, const Mismatch* each,
                                       std::string& seen) {
  if (!each) return "";
  std::string text = alternatives(chosen, each->earlier, seen);
  if (each->reason != chosen.reason || each->argument != chosen.argument ||
      each->culprit != chosen.culprit || each->parameter->key != chosen.parameter->key) {
    return text;
  }
  const char* separator = text.empty() ? "" : " or ";
  for (std::string_view rest = each->parameter->expected; !rest.empty();) {
    const std::string_view member = rest.substr(0, first_member(rest));
    rest.remove_prefix(member.size() == rest.size() ? rest.size() : member.size() + 3);
    if (const std::string key = join({"|", member, "|"}); seen.find(key) == seen.npos) {
      seen += key;
      text += join({std::exchange(separator, " | "), member});
    }
  }
  return text;
}

std::string alternatives(const Mismatch& chosen, const Mismatch& latest) {
  std::string seen;
  return alternatives(chosen, &latest, seen);
}

// Says, for the end of a message, which classes `Tensor` stands for. A member takes only the
// library's own, which goes without saying unless another package's array was refused.
std::string kinds_remark(bool is_member, PyObject* refused) {
  const auto kinds = library().kinds.first(is_member ? 1 : library().taken);
  const bool is_foreign = looks_like_array(refused) && !is_own_tensor(refused);
  if (kinds.count == 1 && kinds[0]->is_own && !is_foreign) return "";
  std::string names;
  for (const ArrayKind* kind : kinds)
    names +=
        join({names.empty() ? "" : " or ", kind->is_own ? type_name(tensor_class) : kind->name});
  return join({" (a Tensor here is ", names, ")"});
}

std::string type_fault(const Function& function, const Mismatch& chosen,
                       const std::string& expected) {
  PyObject* culprit = chosen.culprit ? chosen.culprit : chosen.argument;
  const std::string start = join({"argument '", chosen.parameter->name, "' "});
  const ArrayKind* kind = kind_of(culprit);
  const bool wants_array = expected.find("Tensor") != std::string::npos;
  if ((wants_array || expected.starts_with("ArrayLike")) && chosen.complaint && kind) {
    return join({start, culprit == chosen.argument ? "is " : "holds ", kind->name,
                 ", but an earlier array is ", chosen.complaint,
                 "; the arrays of one call must be of one kind"});
  }
  std::string text =
      join({start, "must be ", expected, ", not ", class_name(chosen.argument, expected)});
  if (culprit != chosen.argument) text += " that holds " + class_name(culprit, expected);
  if (wants_array) return text + kinds_remark(function.is_of_tensor, culprit);
  if (expected.starts_with("dtype")) {
    return join({text, "; use the library's own, such as ", package_name(), ".float32"});
  }
  if (looks_like_array(culprit) && expected.find("int") != std::string::npos) {
    return text + "; write int(t) for the value of a tensor with one element";
  }
  return text;
}

std::string fault(const Function& function, const Mismatch& chosen, const Mismatch& latest,
                  Py_ssize_t positional, PyObject* keywords) {
  const Signature& signature = *chosen.signature;
  if (std::string text = keyword_fault(signature, positional, keywords); !text.empty()) return text;
  switch (chosen.reason) {
    case Reason::TooMany:
      return join({"takes at most ", signature.positional, " positional argument",
                   signature.positional == 1 ? "" : "s", ", but got ", positional});
    case Reason::Keyword:
      return "got a keyword argument twice";
    case Reason::Missing:
      return join({"missing the argument '", chosen.parameter->name, "', which must be ",
                   chosen.parameter->expected});
    case Reason::Type:
      return type_fault(function, chosen, alternatives(chosen, latest));
    case Reason::Choice:
      return join({"argument '", chosen.parameter->name, "' must be ", alternatives(chosen, latest),
                   ", not ", shown(chosen.argument)});
    default:
      return join({"argument '", chosen.parameter->name, "' ", chosen.complaint});
  }
}

std::string synopsis(const Function& function, const Signature& signature) {
  const bool has_varargs = signature.flags & kVarargs;
  std::string text = join({"\n  ", function.name, "("});
  std::size_t index = 0;
  for (const Parameter& parameter : written_parameters(signature)) {
    const char* star = index == signature.positional ? "*, " : "";
    if (has_varargs) star = index == 0 ? "*" : "";
    text += join({index++ ? ", " : "", star, parameter.name, ": ", parameter.expected,
                  parameter.fallback ? " = ..." : ""});
  }
  return text + ")";
}

}  // namespace

[[gnu::cold]] void raise_mismatch(const Function& function, const Mismatch& latest,
                                  Py_ssize_t positional, PyObject* keywords) {
  const Mismatch& chosen = closest(latest, positional, keywords);
  std::string message =
      join({function.name, "(): ", fault(function, chosen, latest, positional, keywords)});
  if (function.signatures().size() > 1 && chosen.reason != Reason::Value) {
    message += "\nThe overloads are:";
    for (const Signature& signature : function.signatures())
      message += synopsis(function, signature);
  }
  PyObject* type = chosen.reason >= Reason::Choice ? PyExc_ValueError : PyExc_TypeError;
  PyErr_Format(type, "%s", message.c_str());
}

}  // namespace opsmith::bind
