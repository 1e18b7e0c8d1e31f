// A node runs on the stream of its forward call, which is where what it saved was written. To its
// caller, a pass is still ordered like one operator on the current streams.
#pragma once

#include <vector>

#include "kit/device/interface.h"
#include "node.h"

namespace opsmith::autograd {

// The streams of one pass. On the CPU it does nothing.
class PassStreams {
 public:
  // Makes streams current for as long as it lives.
  class Guard {
   public:
    // Those of all the node's outputs.
    Guard(PassStreams& pass, const Node& node) : Guard() {
      for (const Output& output : node.outputs) {
        if (output.is_on_device()) enter(pass.stream_of(node, output));
      }
    }
    // That of one output, which first waits for a gradient that is on the current stream.
    Guard(PassStreams& pass, const Edge& edge) : Guard() {
      const Output& output = edge.node->outputs[edge.output];
      if (output.is_on_device()) enter_after_current(pass.stream_of(*edge.node, output));
    }
    Guard(const Guard&) = delete;
    Guard& operator=(const Guard&) = delete;
    ~Guard() {
      for (const Stream stream : replaced_) guard_impl(stream.device().type).set_stream(stream);
    }

   private:
    // Once this has returned, the destructor runs even if another constructor throws.
    Guard() = default;
    void enter(Stream stream);
    void enter_after_current(Stream stream);

    std::vector<Stream> replaced_;
  };

  PassStreams() = default;
  PassStreams(const PassStreams&) = delete;
  PassStreams& operator=(const PassStreams&) = delete;
  // Joins after a pass that has failed, which may have kept some gradients.
  ~PassStreams();

  // Makes the caller's streams wait for all that the pass has used.
  void join();

 private:
  Stream stream_of(const Node& node, const Output& output);
  Stream caller_on(Device device);

  std::vector<Stream> callers_, others_;
};

}  // namespace opsmith::autograd
