#include "operators.h"

#include <unordered_map>

namespace opsmith::device {

using detail::Operator;

const Operator& cuda_operator(const char* name, std::span<const Operator> others) {
  // It is never destroyed, since a daemon thread may be using it at exit.
  static const auto& by_name = *[others] {
    auto* operators = new std::unordered_map<std::string_view, const Operator*>;
    for (const std::span<const Operator> table : {cuda_operators, others}) {
      for (const Operator& op : table) operators->emplace(op.name, &op);
    }
    return operators;
  }();
  const auto found = by_name.find(name);
  if (found == by_name.end()) OPSMITH_RAISE(NotImplemented, name, " has no kernel for cuda");
  return *found->second;
}

}  // namespace opsmith::device
