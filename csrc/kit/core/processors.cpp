#include "processors.h"

#ifdef __linux__
#include <sched.h>
#include <unistd.h>
#else
#include <thread>
#endif

#include <cstdio>
#include <cstdlib>
#include <cstring>

namespace opsmith::detail {
namespace {

constexpr int kLongestPath = 4096;

// OpenMP's variable may be a list, whose first number is for the outermost loops.
long count_in(const char* variable) {
  const char* setting = std::getenv(variable);
  return setting ? std::strtol(setting, nullptr, 10) : 0;
}

// The lesser of two limits, where one below 1 means none.
long tighter(long a, long b) { return a < 1 || (b >= 1 && b < a) ? b : a; }

// Leaves the numbers as they are unless the file starts with some.
void read_numbers(const char* folder, const char* name, long* first, long* second) {
  char path[3 * kLongestPath];
  std::snprintf(path, sizeof path, "%s/%s", folder, name);
  if (std::FILE* file = std::fopen(path, "re")) {
    [[maybe_unused]] const int count = std::fscanf(file, "%ld %ld", first, second);
    std::fclose(file);
  }
}

// Version 2 has both numbers in one file, and version 1 a file for each.
long quota_of(const char* folder) {
  long quota = 0, period = 0;
  read_numbers(folder, "cpu.max", &quota, &period);
  read_numbers(folder, "cpu.cfs_quota_us", &quota, &quota);
  read_numbers(folder, "cpu.cfs_period_us", &period, &period);
  return quota > 0 && period > 0 ? (quota - 1) / period + 1 : 0;
}

}  // namespace

[[gnu::cold]] long processors_in_quota(const char* membership, const char* mount) {
  std::FILE* file = std::fopen(membership, "re");
  if (!file) return 0;
  long least = 0;
  // Each line is "id:controllers:/group". Version 2 names no controllers.
  for (char line[kLongestPath]; std::fgets(line, sizeof line, file);) {
    line[std::strcspn(line, "\n")] = 0;
    char* controllers = std::strchr(line, ':');
    char* group = controllers ? std::strchr(++controllers, ':') : nullptr;
    if (!group) continue;
    *group++ = 0;
    if (*controllers && !std::strstr(controllers, "cpu")) continue;
    // A group is held to its parents' quotas too. A container may see its own group at the top.
    for (char* end = group + std::strlen(group); end; end = std::strrchr(group, '/')) {
      *end = 0;
      char folder[2 * kLongestPath];
      std::snprintf(folder, sizeof folder, "%s/%s%s", mount, controllers, group);
      least = tighter(least, quota_of(folder));
    }
  }
  std::fclose(file);
  return least;
}

constinit const char* library_name = "opsmith";

[[gnu::cold]] long threads_in_environment() {
  char variable[kLongestPath];
  std::snprintf(variable, sizeof variable, "%s_NUM_THREADS", library_name);
  for (char* c = variable; *c; ++c) *c = *c == '.' ? '_' : *c >= 'a' && *c <= 'z' ? *c - 32 : *c;
  const long own = count_in(variable), count = own >= 1 ? own : count_in("OPSMITH_NUM_THREADS");
  return count >= 1 ? count : 0;
}

[[gnu::cold]] long default_thread_count() {
  if (const long count = count_in("OMP_NUM_THREADS"); count >= 1) return count;
#ifdef __linux__
  long count = sysconf(_SC_NPROCESSORS_ONLN);
  if (cpu_set_t allowed; sched_getaffinity(0, sizeof allowed, &allowed) == 0)
    count = CPU_COUNT(&allowed);
  count = tighter(count, processors_in_quota("/proc/self/cgroup", "/sys/fs/cgroup"));
#else
  const long count = std::thread::hardware_concurrency();
#endif
  return count < 1 ? 1 : count;
}

}  // namespace opsmith::detail
