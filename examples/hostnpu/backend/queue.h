// A stream is a thread with a queue of work.
#pragma once

#include <chrono>
#include <condition_variable>
#include <deque>
#include <functional>
#include <future>
#include <mutex>
#include <thread>

namespace hostnpu {

using Clock = std::chrono::steady_clock;

// It becomes ready, with the time, when a queue has come to it.
using Mark = std::shared_future<Clock::time_point>;

// It is never destroyed: its thread ends with the process.
class Queue {
 public:
  Queue() { std::thread(&Queue::serve, this).detach(); }

  void post(std::function<void()> work) {
    const std::lock_guard lock(mutex_);
    pending_.push_back(std::move(work));
    changed_.notify_all();
  }

  Mark mark() {
    const auto reached = std::make_shared<std::promise<Clock::time_point>>();
    const Mark mark = reached->get_future().share();
    const std::lock_guard lock(mutex_);
    const auto set = [reached] { reached->set_value(Clock::now()); };
    is_idle_locked() ? set() : pending_.push_back(set);
    return mark;
  }

  bool is_idle() {
    const std::lock_guard lock(mutex_);
    return is_idle_locked();
  }

  void wait_until_idle() {
    std::unique_lock lock(mutex_);
    changed_.wait(lock, [this] { return is_idle_locked(); });
  }

  void set_paused(bool is_paused) {
    const std::lock_guard lock(mutex_);
    is_paused_ = is_paused;
    changed_.notify_all();
  }

 private:
  bool is_idle_locked() const { return pending_.empty() && !is_working_; }

  [[noreturn]] void serve() {
    std::unique_lock lock(mutex_);
    for (;;) {
      changed_.wait(lock, [this] { return !pending_.empty() && !is_paused_; });
      const std::function<void()> work = std::move(pending_.front());
      pending_.pop_front();
      is_working_ = true;
      lock.unlock();
      work();
      lock.lock();
      is_working_ = false;
      changed_.notify_all();
    }
  }

  std::mutex mutex_;
  std::condition_variable changed_;
  std::deque<std::function<void()>> pending_;
  bool is_working_ = false, is_paused_ = false;
};

}  // namespace hostnpu
