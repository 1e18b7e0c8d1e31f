#include "scratch.h"

namespace opsmith::detail {

struct ScratchBlock {
  Tensor tensor;
  ScratchBlock* earlier;
};

namespace {

constinit thread_local ScratchBlock* latest_block = nullptr;
constinit thread_local DeviceScratch* device_scratch = nullptr;

}  // namespace

constinit bool has_used_scratch = false;

ScratchBlock* latest_scratch() { return latest_block; }

ScratchBlock* take_scratch(const ScratchBlock* mark) {
  ScratchBlock *taken = nullptr, *&latest = latest_block;
  while (latest != mark) {
    ScratchBlock* block = latest;
    latest = block->earlier;
    block->earlier = std::exchange(taken, block);
  }
  return taken;
}

ScratchBlock* join_scratch(ScratchBlock* later, ScratchBlock* earlier) {
  while (later) {
    ScratchBlock* block = later;
    later = block->earlier;
    block->earlier = std::exchange(earlier, block);
  }
  return earlier;
}

void adopt_scratch(ScratchBlock* blocks) { latest_block = join_scratch(blocks, latest_block); }

void free_scratch(ScratchBlock* blocks) {
  while (blocks) {
    const ScratchBlock* block = blocks;
    blocks = block->earlier;
    delete block;
  }
}

DeviceScratch::DeviceScratch() : outer_(std::exchange(device_scratch, this)) {}
DeviceScratch::~DeviceScratch() { device_scratch = outer_; }

const Tensor& scratch_tensor(Ints shape, DType dtype) {
  if (device_scratch) return device_scratch->allocate(shape, dtype);
  if (!atomic::load<kRelaxed>(has_used_scratch)) atomic::store<kRelaxed>(has_used_scratch, true);
  return (latest_block = new ScratchBlock{Tensor::empty(shape, dtype), latest_block})->tensor;
}

}  // namespace opsmith::detail
