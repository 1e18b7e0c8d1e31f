#pragma once

#include <pthread.h>

#include <mutex>

namespace opsmith {

// One mutex for each Owner. A fork waits for it, so that the child never inherits it locked.
// None of them may be taken while another is held.
template <class Owner>
std::mutex& fork_safe_mutex() {
  static std::mutex mutex;
  [[maybe_unused]] static const int registered =
      pthread_atfork([] { mutex.lock(); }, [] { mutex.unlock(); }, [] { mutex.unlock(); });
  return mutex;
}

}  // namespace opsmith
