#include "kernels.h"
#include "kit/core/promotion.h"

namespace opsmith {

DType get_default_dtype() { return rule::default_dtype(); }

void set_default_dtype(DType dtype) {
  OPSMITH_CHECK(detail::category(dtype) == detail::Category::Floating,
                "the default dtype must be a real floating-point one, not ", dtype);
  rule::set_default_dtype(dtype);
}

}  // namespace opsmith
