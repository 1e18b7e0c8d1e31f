#include "streams.h"

#include <algorithm>

#include "dispatch/backends.h"

namespace opsmith::autograd {

using dispatch::current_stream;

void PassStreams::Guard::enter(Stream stream) {
  const Device device = stream.device();
  // If two outputs on one device have different streams, the first does the work of both.
  if (std::ranges::count(replaced_, device, &Stream::device))
    return wait_for_stream(current_stream(device), stream);
  replaced_.push_back(current_stream(device));
  guard_impl(device.type).set_stream(stream);
}

void PassStreams::Guard::enter_after_current(Stream stream) {
  wait_for_stream(stream, current_stream(stream.device()));
  enter(stream);
}

PassStreams::~PassStreams() {
  try {
    join();
  } catch (const Error&) {
    // The pass's own error is on its way out.
  }
}

void PassStreams::join() {
  for (const Stream other : std::exchange(others_, {}))
    wait_for_stream(caller_on(other.device()), other);
}

// A leaf had no forward call. Its gradient is kept on the caller's stream, which will read it.
Stream PassStreams::stream_of(const Node& node, const Output& output) {
  const Stream caller = caller_on(output.place.device), own(output.place.device, output.stream);
  if (node.is_leaf || own == caller) return caller;
  if (!std::ranges::count(others_, own)) {
    wait_for_stream(own, caller);
    others_.push_back(own);
  }
  return own;
}

// The first question about a device comes before any guard has changed its stream.
Stream PassStreams::caller_on(Device device) {
  const auto found = std::ranges::find(callers_, device, &Stream::device);
  return found == callers_.end() ? callers_.emplace_back(current_stream(device)) : *found;
}

}  // namespace opsmith::autograd
