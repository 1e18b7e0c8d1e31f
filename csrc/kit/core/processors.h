// How many threads the process is meant to use.
#pragma once

namespace opsmith::detail {

// The environment's setting, or else the processors that the process may use. It is at least 1.
long default_thread_count();

// How many processors the control groups' quotas are worth, rounded up, or 0 if there is none.
// `membership` is a file like /proc/self/cgroup, and `mount` a folder like /sys/fs/cgroup.
long processors_in_quota(const char* membership, const char* mount);

}  // namespace opsmith::detail
