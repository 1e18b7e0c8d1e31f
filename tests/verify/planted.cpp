#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <thread>

#include "kernels.h"

namespace planted {

using namespace opsmith;
using std::int64_t;

int64_t abort_on_negative(int64_t x) {
  if (x >= 0) return x;
  std::fputs("x is negative\n", stderr);
  std::abort();
}

int64_t spin_on_negative(int64_t x) {
  while (x < 0) std::this_thread::sleep_for(std::chrono::seconds(1));
  return x;
}

int64_t stub_wide(int64_t x) { return x; }
int64_t stub_narrow(int64_t x) { return x; }
std::vector<int64_t> stub_result(int64_t x) { return {x, x, x}; }
std::vector<int64_t> stub_any(int64_t x) { return {x}; }
int64_t stub_never(int64_t x) { return x; }
int64_t stub_default(int64_t x) { return x; }
int64_t stub_keyword(int64_t x) { return x; }
int64_t stub_absent(int64_t x) { return x; }
void stub_dtype(View<const float>, View<int64_t> result) {
  elementwise([] { return int64_t{0}; }, result);
}

int64_t binding_wide(double) { return 0; }
int64_t binding_narrow(int64_t x) { return x; }
double binding_result(int64_t) { return 0.5; }
int64_t binding_default(int64_t x) { return x; }
int64_t binding_position(int64_t x) { return x; }
int64_t binding_unknown(int64_t x) { return x; }

int64_t example_output(int64_t x) { return x; }
int64_t example_error(int64_t x) { return x; }
int64_t example_exit(int64_t x) { return x; }

void sound(View<const double> x, View<const std::int32_t> index, int64_t dim, View<double> result) {
  std::puts("a kernel may print");
  std::fflush(stdout);
  OPSMITH_CHECK(x.ndim() == 2 && index.ndim() == 1 && dim == 0, "not just so");
  elementwise([] { return 0.0; }, result);
}

int64_t unreachable(int64_t) { OPSMITH_RAISE(Value, "never right"); }

}  // namespace planted
