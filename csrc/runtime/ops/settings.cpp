#include "kernels.h"
#include "kit/core/promotion.h"

namespace opsmith {

DType get_default_dtype() { return rule::default_dtype(); }

void set_default_dtype(DType dtype) {
  OPSMITH_CHECK(detail::category(dtype) == detail::Category::Floating,
                "the default dtype must be a real floating-point one, not ", dtype);
  rule::set_default_dtype(dtype);
}

std::int64_t get_num_threads() { return detail::thread_count(); }

void set_num_threads(std::int64_t count) {
  OPSMITH_CHECK(count >= 1 && count <= detail::kMostThreads,
                "the number of threads must be from 1 to ", detail::kMostThreads, ", not ", count);
  detail::set_thread_count(count);
}

}  // namespace opsmith
