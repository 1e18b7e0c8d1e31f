// The handler that an author would write for XLA by hand, around fastnorm's own kernel.
#include <xla/ffi/api/ffi.h>

#include "kernels.h"

namespace {

namespace ffi = xla::ffi;

ffi::Error rms_norm(ffi::Buffer<ffi::F32> x, ffi::Buffer<ffi::F32> weight, double eps,
                    ffi::ResultBuffer<ffi::F32> result) {
  const std::int64_t columns = x.dimensions().back();
  if (weight.element_count() != std::size_t(columns))
    return ffi::Error::InvalidArgument("the weight does not fit");
  const std::int64_t shape[] = {std::int64_t(x.element_count()) / columns, columns};
  const std::int64_t strides[] = {columns, 1};
  const opsmith::View<const float> factors(weight.typed_data(), {shape + 1, 1}, {strides + 1, 1});
  fastnorm::rms_norm_cpu<float>({x.typed_data(), shape, strides}, factors, eps,
                                {result->typed_data(), shape, strides});
  return ffi::Error::Success();
}

}  // namespace

XLA_FFI_DEFINE_HANDLER_SYMBOL(by_hand, rms_norm,
                              ffi::Ffi::Bind()
                                  .Arg<ffi::Buffer<ffi::F32>>()
                                  .Arg<ffi::Buffer<ffi::F32>>()
                                  .Attr<double>("eps")
                                  .Ret<ffi::Buffer<ffi::F32>>());
