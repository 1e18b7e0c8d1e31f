// The thread pool and copy-on-write without Python, so that ThreadSanitizer sees all that runs.
#include <cstdio>
#include <mutex>
#include <thread>
#include <vector>

#include "cpu/storage.h"
#include "kit/core/host.h"
#include "kit/core/loops.h"
#include "kit/core/parallel.h"

namespace {

using namespace opsmith;

template <class Function>
void on_threads(Function function) {
  std::vector<std::jthread> threads;
  for (int number = 0; number < 4; ++number) threads.emplace_back(function, number);
}

// Loops that overlap, nest and throw, while the number of threads changes.
void share_the_pool(int number) {
  for (int round = 0; round < 300; ++round) {
    if (number == 0) set_num_threads(1 + round % 5);
    std::vector<int> visits(1000);
    const bool throws = round % 7 == 0;
    bool has_thrown = false;
    try {
      parallel_for(100, 1, [&](std::int64_t begin, std::int64_t end) {
        OPSMITH_CHECK(!throws || end < 60, "expected");
        parallel_for((end - begin) * 10, 1, [&](std::int64_t first, std::int64_t last) {
          for (std::int64_t i = first; i < last; ++i) ++visits[begin * 10 + i];
        });
      });
    } catch (const Error&) {
      has_thrown = true;
    }
    OPSMITH_CHECK(has_thrown == throws, "an exception was lost");
    for (const int count : visits)
      OPSMITH_CHECK(throws || count == 1, "an index ran ", count, " times");
  }
}

constexpr struct : detail::Host {
  detail::Storage* allocate(Device, std::size_t bytes) const override {
    return cpu::allocate(bytes);
  }
} sharing_host;

std::mutex gil;

// Takes the steps that a binding does: a lease under the GIL, and then the kernel without it.
template <class T, class Kernel>
void call(const Tensor& tensor, Kernel kernel) {
  std::unique_lock lock(gil);
  const detail::Lease lease(detail::impl(tensor).storage, !std::is_const_v<T>);
  const Row<T> row = tensor.view<T>().as_row();
  lock.unlock();
  for (std::int64_t i = 0; i < row.size(); ++i) kernel(row[i]);
}

Tensor lazy_clone(const Tensor& tensor) {
  const std::lock_guard lock(gil);
  return cpu::share_until_written(tensor).value();
}

void expect(const Tensor& tensor, int value) {
  call<const int>(tensor,
                  [=](int found) { OPSMITH_CHECK(found == value, "a write reached a clone"); });
}

// Each round, one thread writes to what the others are reading through their own clones.
void clone_and_write(std::int64_t size) {
  const Tensor source = Tensor::empty(Shape{size}, DType::Int32);
  fill(source, 0);
  for (int round = 0; round < 200; ++round) {
    std::optional<Tensor> clones[4];
    for (auto& clone : clones) clone = lazy_clone(source);
    on_threads([&](int number) {
      const Tensor mine = *std::exchange(clones[number], std::nullopt);
      if (number == 0) call<int>(source, [](int& value) { ++value; });
      expect(mine, round);
      if (number == round % 4) return;
      const Tensor earlier = lazy_clone(mine);
      call<int>(mine, [](int& value) { value = -1; });
      expect(earlier, round);
    });
  }
  expect(source, 200);
}

}  // namespace

int main() {
  detail::host = &sharing_host;
  on_threads(share_the_pool);
  for (const std::int64_t size : {8, 5000}) clone_and_write(size);
  std::puts("passed");
}
