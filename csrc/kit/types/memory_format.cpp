// `MemoryFormat`
#include "enumeration.h"

namespace opsmith::bind {
namespace {

PackageClass memory_format_class("memory_format");

}  // namespace

extern constexpr Type memory_format_type = Enumeration<memory_format_class>::kType;

}  // namespace opsmith::bind
