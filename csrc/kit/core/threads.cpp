// POSIX threads where there are any, since <thread> and <mutex> double the time to compile `core`.
#include "threads.h"

#if (defined(__unix__) || defined(__APPLE__)) && !defined(OPSMITH_STANDARD_CPP)

#include <pthread.h>
#include <sched.h>
#include <time.h>
#include <unistd.h>

namespace opsmith::detail {
namespace {

struct Monitor {
  pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
  pthread_cond_t changed = PTHREAD_COND_INITIALIZER;
} monitor;

}  // namespace

bool start_thread(void* (*function)(void*), void* argument) {
  pthread_t thread;
  return pthread_create(&thread, nullptr, function, argument) == 0 &&
         (pthread_detach(thread), true);
}

bool on_fork(void (*function)()) { return pthread_atfork(nullptr, nullptr, function) == 0; }

std::int64_t steady_nanoseconds() {
  timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return now.tv_sec * std::int64_t{1'000'000'000} + now.tv_nsec;
}

void yield_processor() { sched_yield(); }

void sleep_for_ever() {
  for (;;) pause();
}

void sleeping::wait_until(bool (*condition)(void*), void* context) {
  pthread_mutex_lock(&monitor.mutex);
  while (!condition(context)) pthread_cond_wait(&monitor.changed, &monitor.mutex);
  pthread_mutex_unlock(&monitor.mutex);
}

void sleeping::wake_all() {
  pthread_mutex_lock(&monitor.mutex);
  pthread_mutex_unlock(&monitor.mutex);
  pthread_cond_broadcast(&monitor.changed);
}

void sleeping::reset() { monitor = Monitor(); }

}  // namespace opsmith::detail

#else

#include <chrono>
#include <condition_variable>
#include <mutex>
#include <system_error>
#include <thread>

namespace opsmith::detail {
namespace {

struct Monitor {
  std::mutex mutex;
  std::condition_variable changed;
}* monitor = new Monitor;

}  // namespace

bool start_thread(void* (*function)(void*), void* argument) {
  try {
    std::thread(function, argument).detach();
    return true;
  } catch (const std::system_error&) {
    return false;
  }
}

bool on_fork(void (*)()) { return false; }

std::int64_t steady_nanoseconds() {
  return std::chrono::steady_clock::now().time_since_epoch() / std::chrono::nanoseconds(1);
}

void yield_processor() { std::this_thread::yield(); }

void sleep_for_ever() {
  for (;;) std::this_thread::sleep_for(std::chrono::hours(1));
}

void sleeping::wait_until(bool (*condition)(void*), void* context) {
  std::unique_lock lock(monitor->mutex);
  while (!condition(context)) monitor->changed.wait(lock);
}

void sleeping::wake_all() {
  {
    const std::lock_guard lock(monitor->mutex);
  }
  monitor->changed.notify_all();
}

void sleeping::reset() { monitor = new Monitor; }

}  // namespace opsmith::detail

#endif
