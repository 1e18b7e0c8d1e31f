// What the pool needs of the system's threads.
#pragma once

#include <cstdint>

namespace opsmith::detail {

// Starts a thread that is never joined. False if the system has none to give.
bool start_thread(void* (*function)(void*), void* argument);

// Has `function` called in every child of a fork, where there are forks.
bool on_fork(void (*function)());

std::int64_t steady_nanoseconds();
void yield_processor();
[[noreturn]] void sleep_for_ever();

// The one place where this library's threads wait. It is never destroyed, since they outlive it.
namespace sleeping {

// Returns once `condition(context)` holds. It is asked again after each `wake_all`.
void wait_until(bool (*condition)(void* context), void* context);
void wake_all();
// For the child of a fork, in which the lock may be held by a thread that is gone.
void reset();

}  // namespace sleeping
}  // namespace opsmith::detail
