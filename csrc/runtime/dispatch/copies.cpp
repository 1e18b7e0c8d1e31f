#include "copies.h"

#include "backends.h"
#include "base/tensors.h"
#include "cpu/iterator.h"
#include "kernels.h"
#include "memory.h"

namespace opsmith::dispatch {
namespace {

using detail::place_of;

bool are_alike(const Tensor& a, const Tensor& b) {
  if (a.dtype() != b.dtype() || !detail::equal(a.shape(), b.shape())) return false;
  return (a.is_contiguous() && b.is_contiguous()) ||
         (detail::equal(a.strides(), b.strides()) && rule::is_dense(a));
}

void synchronize(Device device) {
  const DeviceGuard guard(device);
  guard_impl(device.type).synchronize_stream(current_stream(device));
}

// The two are alike. With the CPU it waits, since that memory is in no stream's care.
void copy_bytes(const Tensor& target, const Tensor& source) {
  const bool to_cpu = place_of(target).is_cpu(), from_cpu = place_of(source).is_cpu();
  const Device device = to_cpu ? source.device() : target.device();
  const OpsmithBackend& backend = backend_of(device.type);
  const bool is_across = target.device() != source.device();
  note_use(target), note_use(source);
  const DeviceGuard guard(device);
  const auto direction = to_cpu     ? OPSMITH_TO_CPU
                         : from_cpu ? OPSMITH_TO_DEVICE
                                    : OPSMITH_WITHIN_DEVICE;
  check(backend, backend.copy_bytes(detail::writable_data(target), detail::impl(source).data(),
                                    source.numel() * itemsize(source.dtype()), direction,
                                    current_stream(device).handle()));
  if (is_across) synchronize(device);
}

}  // namespace

void copy_anywhere(const Tensor& target, const Tensor& source) {
  const detail::Place to = place_of(target), from = place_of(source);
  if (to.is_cpu() && from.is_cpu())
    return cpu::copy(detail::output(target), detail::operand(source, source.dtype()));
  broadcast_to(source, target.shape());
  if (!to.has_data()) return;
  OPSMITH_CHECK(from.has_data(), from.is_fake ? "a fake" : "a meta", " tensor has no values");
  if (target.numel() == 0) return;
  // Two devices need not reach each other's memory.
  if (!to.is_cpu() && !from.is_cpu() && to.device != from.device)
    return copy(target, detail::on_cpu(source));
  if (are_alike(target, source)) return copy_bytes(target, source);
  if (to.device == from.device || (from.is_cpu() && source.ndim() == 0))
    return call(to, "copy_", {target, source, Scalar(false)});
  // The CPU converts, so that the device needs no kernel, or only a copy.
  const Tensor packed =
      to.is_cpu()
          ? (rule::is_dense(source) ? source : copy_of(source, source.dtype()))
          : detail::empty_at(
                from, source.shape(),
                rule::preserve(source.shape(), source.ndim() == target.ndim() ? target : source),
                target.dtype());
  if (!to.is_cpu()) copy(packed, source);
  if (are_alike(target, packed)) return copy_bytes(target, packed);
  const Tensor moved =
      detail::empty_at(to, packed.shape(), rule::preserve(packed.shape(), packed), packed.dtype());
  copy_bytes(moved, packed);
  copy(target, moved);
}

}  // namespace opsmith::dispatch
