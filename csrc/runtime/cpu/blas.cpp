#include "blas.h"

#include <cblas.h>
#include <dlfcn.h>

#include <complex>
#include <semaphore>
#include <string>

#include "base/location.h"
#include "kit/core/error.h"

namespace opsmith::cpu {
namespace {

void* open_library() {
  void* library = dlopen(beside_module(OPSMITH_BLAS_PATH).c_str(), RTLD_NOW | RTLD_LOCAL);
  if (!library) OPSMITH_RAISE(Runtime, "cannot open the bundled OpenBLAS: ", dlerror());
  return library;
}

#define OPSMITH_FIND(name)       \
  decltype(&scipy_##name) name = \
      reinterpret_cast<decltype(&scipy_##name)>(dlsym(library, "scipy_" #name))

struct Blas {
  // The runtime's own threads share the work out, so that there is one pool and one setting.
  Blas() { openblas_set_num_threads(1); }

  void* library = open_library();
  OPSMITH_FIND(openblas_set_num_threads);
  OPSMITH_FIND(cblas_sgemm);
  OPSMITH_FIND(cblas_dgemm);
  OPSMITH_FIND(cblas_cgemm);
  OPSMITH_FIND(cblas_zgemm);
  OPSMITH_FIND(cblas_sgemv);
  OPSMITH_FIND(cblas_dgemv);
  OPSMITH_FIND(cblas_cgemv);
  OPSMITH_FIND(cblas_zgemv);
};

const Blas& blas() {
  static const Blas opened;
  return opened;
}

// OpenBLAS has work buffers for this many callers at once, and ends the process if it runs out.
constexpr int kMostCallers = 64;
std::counting_semaphore<kMostCallers> callers(kMostCallers);

CBLAS_TRANSPOSE mode_of(const Described& matrix) {
  return matrix.is_transposed ? CblasTrans : CblasNoTrans;
}

// Complex factors are passed by their addresses.
template <class T>
auto factor(const T& value) {
  if constexpr (std::is_floating_point_v<T>) {
    return value;
  } else {
    return &value;
  }
}

template <class T, class Gemm, class Gemv>
void call(Gemm gemm, Gemv gemv, Matrix<T> c, Matrix<const T> a, Matrix<const T> b, T alpha,
          T beta) {
  if (c.rows == 1 && c.columns > 1)
    return call(gemm, gemv, c.transposed(), b.transposed(), a.transposed(), alpha, beta);
  const Described left(a), right(b);
  const auto step = [](auto column) { return column.rows == 1 ? 1 : int(column.row_stride); };
  callers.acquire();
  if (c.columns == 1) {
    gemv(CblasRowMajor, mode_of(left), left.rows, left.columns, factor(alpha), a.data, left.lead,
         b.data, step(b), factor(beta), c.data, step(c));
  } else {
    gemm(CblasRowMajor, mode_of(left), mode_of(right), int(c.rows), int(c.columns), int(a.columns),
         factor(alpha), a.data, left.lead, b.data, right.lead, factor(beta), c.data,
         int(c.row_stride));
  }
  callers.release();
}

}  // namespace

template <class T>
void blas_gemm(Matrix<T> c, Matrix<const T> a, Matrix<const T> b, T alpha, T beta) {
  if constexpr (std::is_same_v<T, float>) {
    call(blas().cblas_sgemm, blas().cblas_sgemv, c, a, b, alpha, beta);
  } else if constexpr (std::is_same_v<T, double>) {
    call(blas().cblas_dgemm, blas().cblas_dgemv, c, a, b, alpha, beta);
  } else if constexpr (sizeof(T) == 8) {
    call(blas().cblas_cgemm, blas().cblas_cgemv, c, a, b, alpha, beta);
  } else {
    call(blas().cblas_zgemm, blas().cblas_zgemv, c, a, b, alpha, beta);
  }
}

#define OPSMITH_FOR(T) template void blas_gemm(Matrix<T>, Matrix<const T>, Matrix<const T>, T, T)
OPSMITH_FOR(float);
OPSMITH_FOR(double);
OPSMITH_FOR(std::complex<float>);
OPSMITH_FOR(std::complex<double>);

}  // namespace opsmith::cpu
