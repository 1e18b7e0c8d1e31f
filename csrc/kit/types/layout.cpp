// `Layout`
#include "enumeration.h"

namespace opsmith::bind {
namespace {

PackageClass layout_class("layout");

}  // namespace

extern constexpr Type layout_type = Enumeration<layout_class>::kType;

}  // namespace opsmith::bind
