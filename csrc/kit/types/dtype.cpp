#include "dtype.h"
#include "enumeration.h"

namespace opsmith::bind {
namespace {

PackageClass dtype_class("dtype");

}  // namespace

PyObject* dtype_object(DType dtype) {
  return Enumeration<dtype_class>::member(static_cast<int>(dtype));
}

extern constexpr Type dtype_type = Enumeration<dtype_class>::kType;

}  // namespace opsmith::bind
