#include "storage.h"

#include <cstdlib>
#include <cstring>
#include <memory>
#include <new>
#include <vector>

#include "base/fork_safe_mutex.h"
#include "blocks.h"

namespace opsmith::cpu {
namespace {

// Up to this much memory lies within its storage, and moves out only to be shared.
constexpr std::size_t kMostInline = 640;
constexpr std::size_t kInlineAlignment = 64;

struct Allocation {
  explicit Allocation(std::size_t bytes) : memory(take_memory(bytes)) {}
  Allocation(const Allocation&) = delete;
  ~Allocation() { give_back(memory); }

  const Memory memory;
  long sharers = 1;  // The storages whose contents it holds now.
};

using Shared = std::shared_ptr<Allocation>;

// Sharing begins and ends under the GIL. A lease can end on any thread, so `left_` has a mutex.
class OwnStorage final : public detail::Storage {
 public:
  static Storage* make(std::size_t bytes) {
    if (bytes > kMostInline) {
      Shared allocation = std::make_shared<Allocation>(bytes);
      char* data = allocation->memory.data;
      return ::new (room(0)) OwnStorage(std::move(allocation), data, data + bytes);
    }
    char* block = room(kInlineAlignment + bytes);
    char* data = block + sizeof(OwnStorage);
    data += -reinterpret_cast<std::uintptr_t>(data) % kInlineAlignment;
    return ::new (block) OwnStorage(nullptr, data, data + bytes);
  }

  static void operator delete(void* block) { std::free(block); }

  ~OwnStorage() override {
    if (allocation_) __atomic_fetch_sub(&allocation_->sharers, 1, __ATOMIC_RELAXED);
  }

  std::optional<Tensor> share(const Tensor& tensor) {
    if (__atomic_load_n(&writing_leases_, __ATOMIC_SEQ_CST)) return std::nullopt;
    if (!allocation_) move_out();
    const auto [first, last] = detail::extent(tensor);
    auto* twin =
        ::new (room(0)) OwnStorage(allocation_, const_cast<char*>(first), const_cast<char*>(last));
    __atomic_fetch_add(&allocation_->sharers, 1, __ATOMIC_RELAXED);
    twin->watches_writes = true;
    __atomic_store_n(&watches_writes, true, __ATOMIC_RELEASE);
    return detail::place(twin, detail::impl(tensor).data(), tensor.shape(), tensor.strides(),
                         tensor.dtype());
  }

  bool has_twin() const {
    return allocation_ && __atomic_load_n(&allocation_->sharers, __ATOMIC_RELAXED) > 1;
  }

 private:
  OwnStorage(Shared allocation, char* first, char* last) : allocation_(std::move(allocation)) {
    begin = first, end = last, borrows = false;
  }

  static char* room(std::size_t extra) {
    void* block = std::malloc(sizeof(OwnStorage) + extra);
    return block ? static_cast<char*>(block) : throw std::bad_alloc();
  }

  // Every writer comes here with the GIL, before its kernel starts.
  void before_write() override {
    if (allocation_.use_count() > 1) move_out();
    // Pairs with the release by which the last twin let go, after its reads.
    __atomic_thread_fence(__ATOMIC_ACQUIRE);
    __atomic_store_n(&watches_writes, false, __ATOMIC_RELEASE);
  }

  void move_out() {
    // Each address keeps its alignment, on which a view of a wider dtype may rely.
    const std::size_t lead = reinterpret_cast<std::uintptr_t>(begin) % itemsize(DType::Complex128);
    Shared fresh = std::make_shared<Allocation>(lead + (end - begin));
    char* const data = fresh->memory.data + lead;
    std::memcpy(data, locate(begin), end - begin);
    if (allocation_) {
      const std::lock_guard lock(fork_safe_mutex<OwnStorage>());
      left_.push_back(allocation_);
      __atomic_fetch_sub(&allocation_->sharers, 1, __ATOMIC_RELAXED);
    }
    allocation_ = std::move(fresh);
    const auto moved =
        reinterpret_cast<std::uintptr_t>(data) - reinterpret_cast<std::uintptr_t>(begin);
    __atomic_store_n(&shift, moved, __ATOMIC_RELEASE);
    __atomic_store_n(&has_moved_, true, __ATOMIC_SEQ_CST);
    settle();
  }

  // Memory that is leased for writing is not shared.
  void begin_lease(bool writes) override {
    if (writes) {
      prepare_to_write();
      __atomic_fetch_add(&writing_leases_, 1, __ATOMIC_SEQ_CST);
    }
    __atomic_fetch_add(&leases_, 1, __ATOMIC_SEQ_CST);
  }

  void end_lease(bool writes) override {
    if (writes) __atomic_fetch_sub(&writing_leases_, 1, __ATOMIC_SEQ_CST);
    const bool is_last = __atomic_sub_fetch(&leases_, 1, __ATOMIC_SEQ_CST) == 0;
    if (is_last && __atomic_load_n(&has_moved_, __ATOMIC_SEQ_CST)) settle();
  }

  // Frees the earlier memory, if nothing can be reading it now.
  void settle() {
    std::vector<Shared> unused;
    const std::lock_guard lock(fork_safe_mutex<OwnStorage>());
    if (__atomic_load_n(&leases_, __ATOMIC_SEQ_CST) != 0) return;
    unused.swap(left_);
    __atomic_store_n(&has_moved_, false, __ATOMIC_SEQ_CST);
  }

  Shared allocation_;         // Null while the memory is inline.
  std::vector<Shared> left_;  // Earlier memory, which a lease may still be reading.
  int leases_ = 0, writing_leases_ = 0;
  bool has_moved_ = false;
};

OwnStorage* own_storage(const Tensor& tensor) {
  return dynamic_cast<OwnStorage*>(detail::impl(tensor).storage);
}

}  // namespace

detail::Storage* allocate(std::size_t bytes) { return OwnStorage::make(bytes); }

std::optional<Tensor> share_until_written(const Tensor& tensor) {
  OwnStorage* storage = own_storage(tensor);
  return storage ? storage->share(tensor) : std::nullopt;
}

bool is_shared(const Tensor& tensor) {
  return own_storage(tensor) && own_storage(tensor)->has_twin();
}

}  // namespace opsmith::cpu
