#include "handler.h"

#include <new>

#include "../../core/loops.h"
#include "../../core/outputs.h"
#include "encoding.h"

namespace opsmith::bind::xla {
namespace {

using detail::Description;

DType dtype_of_buffer(const Buffer& buffer) {
  using enum DType;
  static constexpr std::pair<int, DType> kCodes[] = {
      {11, Float32},    {12, Float64},     {4, Int32},  {5, Int64},      {16, BFloat16},
      {10, Float16},    {1, Bool},         {2, Int8},   {3, Int16},      {6, UInt8},
      {7, UInt16},      {8, UInt32},       {9, UInt64}, {15, Complex64}, {18, Complex128},
      {19, Float8E5M2}, {20, Float8E4M3FN}};
  for (const auto& [code, dtype] : kCodes) {
    if (code == buffer.dtype) return dtype;
  }
  OPSMITH_RAISE(Value, "XLA's dtype ", buffer.dtype, " is not supported");
}

class Execution {
 public:
  Execution(const Invocation& invocation, const Platform& platform, const detail::Operator& op)
      : invocation_(invocation), platform_(platform), device_(platform.device()), frame_(op) {}

  void run(Decoder& decoder) {
    const detail::Operator& op = *frame_.op;
    OPSMITH_CHECK(op.infer, "XLA cannot run this operator");
    decoder.fill(frame_, next_argument, this);
    op.infer(frame_);
    std::int64_t index = 0;
    for (const Description* each = frame_.descriptions; each; each = each->next)
      provide(*each, take(invocation_.results, index++, /*is_read_only=*/false));
    {
      const detail::ScratchScope scratch;
      platform_.run(frame_, invocation_);
    }
    for (const Result* each = unfinished_; each; each = each->next) {
      if (each->pending) each->pending->check_allocated();
      if (each->computed != each->buffer) copy(*each->buffer, *each->computed);
    }
  }

 private:
  struct Result {
    const Tensor *buffer, *computed;
    const detail::PendingOutput* pending;
    const Result* next;
  };

  static const Tensor* next_argument(void* context) {
    Execution& self = *static_cast<Execution*>(context);
    return self.take(self.invocation_.arguments, self.taken_++, /*is_read_only=*/true);
  }

  const Tensor* take(const Buffers& buffers, std::int64_t index, bool is_read_only) {
    OPSMITH_CHECK(index < buffers.count, "XLA has given too few arrays");
    const Buffer& buffer = *buffers.items[index];
    return frame_.arena.keep(tensor_at(buffer.data, Ints(buffer.shape, buffer.ndim),
                                       dtype_of_buffer(buffer), device_, is_read_only));
  }

  // A buffer comes filled, is contiguous, and has only 32 bits unless JAX allows 64.
  void provide(const Description& wanted, const Tensor* buffer) {
    OPSMITH_CHECK(detail::equal(buffer->shape(), wanted.shape), "result ", wanted.result,
                  " has the shape ", buffer->shape(), " in XLA, but needs ", wanted.shape);
    const bool is_contiguous =
        wanted.strides.empty() || detail::is_contiguous(wanted.shape, wanted.strides);
    const Tensor* computed = buffer;
    if (buffer->dtype() != wanted.dtype || !is_contiguous) {
      OPSMITH_CHECK(device_.type == DeviceType::CPU, "on a GPU, a result must be contiguous, and ",
                    "can have 64 bits only with jax_enable_x64");
      computed =
          frame_.arena.keep(detail::empty_at({}, wanted.shape, wanted.strides, wanted.dtype));
      if (wanted.plan && wanted.plan->fill) fill(*computed, *wanted.plan->fill);
    }
    detail::PendingOutput* pending = nullptr;
    if (wanted.plan && !wanted.plan->dynamic.empty())
      pending = frame_.arena.make<detail::PendingOutput>(&wanted, computed, nullptr, nullptr);
    frame_.slots[frame_.op->result_slot(wanted.result)] =
        pending ? Value::pointing_to(pending) : Value(computed);
    if (pending || computed != buffer)
      unfinished_ = frame_.arena.keep(Result{buffer, computed, pending, unfinished_});
  }

  const Invocation& invocation_;
  const Platform& platform_;
  const Device device_;
  detail::Frame frame_;
  std::int64_t taken_ = 0;
  const Result* unfinished_ = nullptr;
};

[[gnu::cold]] Failure* failure(const Invocation& invocation, const char* function) {
  const auto fail = [&](Code code, const char* cause) {
    const std::string message = detail::join({function, "(): ", cause});
    FailureRequest request{{sizeof request}, message.c_str(), code};
    return invocation.api->fail(&request);
  };
  try {
    throw;
  } catch (const Error& error) {
    const ErrorKind kind = error.kind();
    return fail(kind == ErrorKind::Value || kind == ErrorKind::Index ? Code::Argument
                : kind == ErrorKind::Memory                          ? Code::Memory
                : kind == ErrorKind::NotImplemented                  ? Code::NotImplemented
                                                                     : Code::Internal,
                error.what());
  } catch (const std::bad_alloc&) {
    return fail(Code::Memory, "out of memory");
  } catch (const std::exception& error) {
    return fail(Code::Internal, error.what());
  } catch (...) {
    return fail(Code::Internal, "an unknown C++ exception");
  }
}

}  // namespace

Tensor tensor_at(void* data, Ints shape, DType dtype, Device device, bool is_read_only) {
  auto* storage = new detail::Storage;
  storage->place = {device};
  storage->read_only = is_read_only;
  return adopt(storage, data, shape, nullptr, dtype);
}

Failure* handle(const Invocation& invocation, const Platform& platform) {
  if (invocation.additions && invocation.additions->sort == kAsksForVersion) {
    // A version above jaxlib's own would stop its whole back end from starting.
    invocation.additions->metadata->version = {{sizeof(Version)}, 0, 1};
    invocation.additions->metadata->traits = 0;
    return nullptr;
  }
  const char* function = library().name;
  try {
    const Attributes& attributes = invocation.attributes;
    OPSMITH_CHECK(attributes.count == 1 && attributes.sorts[0] == kBytesAttribute,
                  "the call needs one attribute, of bytes");
    const Bytes& bytes = *static_cast<const Bytes*>(attributes.items[0]);
    Decoder decoder({bytes.data, bytes.size});
    function = decoder.function().name;
    Execution(invocation, platform, *decoder.signature().binding->op).run(decoder);
    return nullptr;
  } catch (...) {
    return failure(invocation, function);
  }
}

Failure* on_cpu(const Invocation* invocation) {
  static constexpr Platform kCpu{[] { return Device(); },
                                 [](detail::Frame& frame, const Invocation&) {
                                   if (!frame.op->run)
                                     OPSMITH_RAISE(NotImplemented, frame.op->name,
                                                   " has no kernel for cpu");
                                   frame.op->run(frame);
                                 }};
  return handle(*invocation, kCpu);
}

constinit Handler* on_cuda = nullptr;

}  // namespace opsmith::bind::xla
