// How many threads the process is meant to use.
#pragma once

namespace opsmith::detail {

// The library's name, which is that of its own variable too. It is set before any call.
extern const char* library_name;

// What LIBRARY_NUM_THREADS or else OPSMITH_NUM_THREADS says, or 0.
long threads_in_environment();

// What OMP_NUM_THREADS says, or else the processors that the process may use. It is at least 1.
long default_thread_count();

// How many processors the control groups' quotas are worth, rounded up, or 0 if there is none.
// `membership` is a file like /proc/self/cgroup, and `mount` a folder like /sys/fs/cgroup.
long processors_in_quota(const char* membership, const char* mount);

}  // namespace opsmith::detail
