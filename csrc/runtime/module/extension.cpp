// All that the runtime adds to the kit: its memory, devices, fake and sparse tensors, and
// gradients.
#include "kit/bind/extension.h"

#include <cstdlib>

#include "autograd/recorder.h"
#include "backtrace.h"
#include "base/generator.h"
#include "cpu/storage.h"
#include "dispatch/backends.h"
#include "dispatch/copies.h"
#include "dispatch/exchange.h"
#include "dispatch/memory.h"
#include "dispatch/modes.h"
#include "dispatch/placing.h"
#include "kit/bind/steps.h"
#include "sparse/calls.h"

namespace opsmith {
namespace {

using bind::Call;

PyObject* run_unrecorded(Call& call) {
  return sparse::holds_sparse(call) ? sparse::execute(call) : bind::execute(call);
}

class Runtime final : public bind::Extension {
  detail::Storage* allocate(Device device, std::size_t bytes) const override {
    return device.type == DeviceType::CPU ? cpu::allocate(bytes)
                                          : dispatch::allocate(device, bytes);
  }

  void copy(const Tensor& target, const Tensor& source) const override {
    dispatch::copy_anywhere(target, source);
  }

  std::string describe_stack() const override {
    return shows_stack_ ? "\nC++ frames:\n" + describe_frames(2, 64) : "";
  }

  PyObject* intercept(Call& call) const override {
    const unsigned flags = call.binding->flags;
    call.needs_place = intercepts(flags & bind::kSharesDevice) && dispatch::is_faking();
    if (!intercepts(flags & autograd::kRecordedFlags)) return run_unrecorded(call);
    bind::Object result(autograd::record(call, run_unrecorded));
    bind::make_leaf_if_asked(call, result.get());
    return result.release();
  }

  void check_exportable(PyObject* tensor) const override { autograd::check_exportable(tensor); }

  Device device_of_import(Device device) const override {
    return dispatch::resolve({device}).device;
  }
  void check_reachable(const Tensor&) const override {}
  void place(Call& call) const override { dispatch::place(call); }
  void place_on(Call& call, Device device) const override { dispatch::place_on(call, device); }

  void run_on_device(Call& call) const override {
    if (!call.place.has_data()) return;
    const auto values = device::box_call(call, default_generator_state, dispatch::note_use);
    dispatch::run(call.place.device, call.op->name, values, {call.dtypes, call.op->groups.size()});
  }

  PyObject* request_capsule(PyObject* producer, PyObject* method,
                            PyObject* keywords) const override {
    return dispatch::request_capsule(producer, method, keywords);
  }

  void lend_to_stream(const Tensor& tensor, std::optional<std::int64_t> stream) const override {
    dispatch::lend_to_stream(tensor, stream);
  }

  const bool shows_stack_ = [] {
    const char* setting = std::getenv("OPSMITH_SHOW_CPP_STACKTRACES");
    return setting && std::string_view(setting) == "1";
  }();

 public:
  // Views are noted even while no tensor requires grad.
  Runtime() { set_intercepted(bind::kMakesViews, true); }
};

// It is never destroyed, since a daemon thread may be using it at exit.
[[maybe_unused]] const bool is_installed = bind::install(*new Runtime);

}  // namespace
}  // namespace opsmith
