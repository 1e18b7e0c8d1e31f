// cuBLAS is found at run time, so that the back end needs neither its headers nor, until the first
// product, its library.
#include "gemm.h"

#include <dlfcn.h>

#include "maths/matrix.h"
#include "maths/numbers.h"
#include "memory.h"

#ifndef OPSMITH_CUBLAS
#define OPSMITH_CUBLAS "libcublas.so.13"
#endif

namespace opsmith::cuda {
namespace {

using Handle = void*;

// Column-major. An operation is 0 for a matrix as it is, and 1 for its transpose.
using Gemm = int(Handle, int operation_a, int operation_b, int m, int n, int k, const void* alpha,
                 const void* a, int lda, long long stride_a, const void* b, int ldb,
                 long long stride_b, const void* beta, void* c, int ldc, long long stride_c,
                 int count);

template <class Function>
Function* find(const char* name) {
  static void* const library = [] {
    void* opened = dlopen(OPSMITH_CUBLAS, RTLD_NOW | RTLD_LOCAL);
    if (!opened)
      OPSMITH_RAISE(Runtime, "products on CUDA need cuBLAS 13 on the library path: ", dlerror());
    return opened;
  }();
  void* function = dlsym(library, name);
  if (!function) OPSMITH_RAISE(Runtime, "cuBLAS lacks ", name);
  return reinterpret_cast<Function*>(function);
}

void check_blas(int status) {
  if (status != 0) OPSMITH_RAISE(Runtime, "cuBLAS failed with the status ", status);
}

// cuBLAS waits for the current device here, and would make a context on any other.
void destroy_on(int index, Handle handle, int (*destroy)(Handle)) noexcept {
  try {
    const CUDAGuard guard({DeviceType::CUDA, static_cast<std::int8_t>(index)});
    destroy(handle);
  } catch (const Error&) {
    // CUDA has shut down, or this is a child of fork.
  }
}

// A handle serves one device, and one thread at a time.
Handle current_handle() {
  static auto* const create = find<int(Handle*)>("cublasCreate_v2");
  static auto* const destroy = find<int(Handle)>("cublasDestroy_v2");
  static auto* const set_stream = find<int(Handle, cudaStream_t)>("cublasSetStream_v2");
  static thread_local struct Handles {
    Handle by_device[INT8_MAX + 1] = {};
    ~Handles() {
      for (int index = 0; index <= INT8_MAX; ++index) {
        if (by_device[index]) destroy_on(index, by_device[index], destroy);
      }
    }
  } handles;
  Handle& handle = handles.by_device[current_device().index];
  if (!handle) {
    // A handle needs memory from outside the pool.
    Handle made = nullptr;
    if (create(&made) != 0) trim_pool(), check_blas(create(&made));
    handle = made;
  }
  check_blas(set_stream(handle, current_stream()));
  return handle;
}

// A row-major product is the column-major one of the factors in the other order.
template <class T>
void multiply(const char* name, View<T> c, View<const T> a, View<const T> b, T given_alpha,
              T given_beta) {
  alignas(16) const T alpha = given_alpha;
  alignas(16) const T beta = given_beta;
  static Gemm* const gemm = find<Gemm>(name);
  const std::int64_t rows = c.size(-2), columns = c.size(-1), depth = a.size(-1),
                     count = c.numel() / (rows * columns);
  OPSMITH_CHECK((rows | columns | depth) <= INT32_MAX, "cuBLAS takes no length above ", INT32_MAX);
  // One call takes the last dimension of the batch, if it runs forwards.
  const bool is_batched =
      c.ndim() > 2 && c.size(-3) <= INT32_MAX && (a.stride(-3) | b.stride(-3) | c.stride(-3)) >= 0;
  const std::int64_t run = is_batched ? c.size(-3) : 1;
  const auto step = [&](auto view) { return is_batched ? view.stride(-3) : 0; };
  for (std::int64_t first = 0; first < count; first += run) {
    const Matrix<T> result = matrix_at(c, first);
    const Matrix<const T> left = matrix_at(a, first), right = matrix_at(b, first);
    const Described of_left(left), of_right(right);
    check_blas(gemm(current_handle(), of_right.is_transposed, of_left.is_transposed, int(columns),
                    int(rows), int(depth), &alpha, right.data, of_right.lead, step(b), left.data,
                    of_left.lead, step(a), &beta, result.data,
                    int(rows == 1 ? columns : result.row_stride), step(c), int(run)));
  }
}

template <class T>
void multiply_as(const char* name, const Tensor& c, const Tensor& a, const Tensor& b, Scalar alpha,
                 Scalar beta) {
  multiply(name, c.view<T>(), a.view<const T>(), b.view<const T>(), alpha.to<T>(), beta.to<T>());
}

}  // namespace

void gemm(const Tensor& c, const Tensor& a, const Tensor& b, Scalar alpha, Scalar beta) {
  for (const Tensor* tensor : {&c, &a, &b}) {
    OPSMITH_CHECK(
        reinterpret_cast<std::uintptr_t>(detail::impl(*tensor).data()) % itemsize(c.dtype()) == 0,
        "cuBLAS needs whole elements aligned; pass a copy");
  }
  switch (c.dtype()) {
    case DType::Float32:
      return multiply_as<float>("cublasSgemmStridedBatched", c, a, b, alpha, beta);
    case DType::Float64:
      return multiply_as<double>("cublasDgemmStridedBatched", c, a, b, alpha, beta);
    case DType::Complex64:
      return multiply_as<std::complex<float>>("cublasCgemmStridedBatched", c, a, b, alpha, beta);
    case DType::Complex128:
      return multiply_as<std::complex<double>>("cublasZgemmStridedBatched", c, a, b, alpha, beta);
    default:
      OPSMITH_RAISE(NotImplemented, "products of ", c.dtype(), " have no kernel for cuda");
  }
}

}  // namespace opsmith::cuda
