// Prints the quota that a made-up membership file and folder of control groups give.
#include <cstdio>

#include "kit/core/processors.h"

int main(int, char** arguments) {
  std::printf("%ld\n", opsmith::detail::processors_in_quota(arguments[1], arguments[2]));
}
