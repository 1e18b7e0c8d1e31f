#include <stdexcept>

#include "kernels.h"

namespace owner {

using namespace opsmith;
using std::int64_t;
using std::optional;
using std::span;
using std::string;
using std::string_view;
using std::vector;

template <class T>
vector<T> copy_of(span<const T> items) {
  return {items.begin(), items.end()};
}

int64_t echo_int(int64_t x) { return x; }
double echo_float(double x) { return x; }
bool echo_bool(bool x) { return x; }
Scalar echo_scalar(Scalar x) { return x; }
string echo_str(string_view x) { return string(x); }
vector<int64_t> echo_ints(Ints x) { return copy_of(x); }
vector<int64_t> echo_pair(Ints x) { return copy_of(x); }
vector<string> echo_words(span<const string_view> x) { return {x.begin(), x.end()}; }
vector<optional<Tensor>> echo_tensors(span<const optional<Tensor>> x) { return copy_of(x); }
Shape echo_size(const Shape& x) { return x; }
DType echo_dtype(DType x) { return x; }
Layout echo_layout(Layout x) { return x; }
MemoryFormat echo_format(MemoryFormat x) { return x; }
Device echo_device(Device x) { return x; }

vector<vector<int64_t>> echo_grid(span<const Ints> x) {
  vector<vector<int64_t>> rows;
  for (const Ints row : x) rows.push_back(copy_of(row));
  return rows;
}

optional<vector<double>> echo_floats(optional<span<const double>> x) {
  return x ? optional(copy_of(*x)) : std::nullopt;
}

std::tuple<int64_t, int64_t> draw(Generator x) { return {x.seed(), x.advance(4)}; }

std::tuple<int64_t, double, double, string, vector<int64_t>, DType, Device, Scalar> defaults(
    int64_t cap, double floor, double top, string_view text, Ints dims, DType type, Device on,
    Scalar flag) {
  return {cap, floor, top, string(text), copy_of(dims), type, on, flag};
}

vector<int64_t> passing(int64_t a, int64_t b, int64_t c) { return {a, b, c}; }

string which_scalar(Scalar) { return "Scalar"; }
string which_float(double) { return "float"; }
string which_int(int64_t) { return "int"; }
string which_ints(Ints) { return "int[]"; }
string which_str(string_view) { return "str"; }
string late_int(int64_t, int64_t) { return "int"; }
string late_float(double, string_view) { return "float"; }

int64_t find(const Tensor& self, bool) { return self.ndim(); }
vector<int64_t> find_tuple(const Tensor& self, bool) { return copy_of(self.shape()); }
int64_t linalg_rank(const Tensor& x) { return x.ndim(); }
void old() {}

int64_t answer(optional<AnswerX> x) {
  return !x ? -1 : x == AnswerX::TwoWords ? 42 : static_cast<int64_t>(*x);
}

void fail(FailX x) {
  OPSMITH_CHECK(x != FailX::Value, "got ", 3, ", ", 0.5, ", ", DType::Int8, " and ", Shape{1, 2});
  OPSMITH_CHECK_INDEX(x != FailX::Index, "too far");
  if (x == FailX::Runtime) OPSMITH_RAISE(Runtime, "broken \xff");
  if (x == FailX::Standard) throw std::out_of_range("from the library");
  if (x == FailX::Memory) throw std::bad_alloc();
  if (x == FailX::Unknown) throw 7;
  parallel_for(1000, 1, [](int64_t, int64_t end) {
    parallel_for(10, 1, [&](int64_t, int64_t) { OPSMITH_CHECK(end < 1000, "in a thread"); });
  });
}

template <class T>
void sub(const Tensor& self, const Tensor& other, View<T> result) {
  elementwise([](T a, T b) { return a - b; }, result, converted<T>(self), converted<T>(other));
}
OPSMITH_INSTANTIATE(sub);

void neg(View<const float> self, View<float> result) {
  elementwise([](float a) { return -a; }, result, self);
}

void eq(View<const float> self, View<const float> other, View<bool> result) {
  elementwise([](float a, float b) { return a == b; }, result, self, other);
}

template <class T>
void count(int64_t n, optional<DType>, View<T> result) {
  for (int64_t i = 0; i < n; ++i) result(i) = static_cast<T>(i);
}
OPSMITH_INSTANTIATE(count);

void scaled(View<const float> self, Scalar by, View<float> result) {
  elementwise([&](float a) { return a * by.to<float>(); }, result, self);
}

void negate_if_(View<float> self, bool by) { scaled(self, by ? -1 : 1, self); }

}  // namespace owner
