#include "sparse.h"

#include <array>

#include "calls.h"
#include "kit/bind/extension.h"

namespace opsmith::sparse {
namespace {

detail::Storage* storage_of(const Tensor& tensor) { return detail::impl(tensor).storage; }

// Every stride of its tensor is 0, so code that mistook it for a dense one would stay in bounds.
class SparseStorage : public detail::Storage {
 public:
  explicit SparseStorage(const Sparse& given) : parts(given) {
    begin = element_, end = element_ + sizeof element_;
    place = detail::place_of(parts.values);
    layout = parts.layout;
    read_only = true;
    recorded_writes = storage_of(parts.values)->recorded_writes;
    for (const Storage* part : storages()) is_revocable = is_revocable || part->is_revocable;
  }

  const Sparse parts;

 private:
  std::array<const Storage*, 3> storages() const {
    return {storage_of(parts.pointers.value_or(parts.indices)), storage_of(parts.indices),
            storage_of(parts.values)};
  }

  void ask_lender() const override {
    for (const Storage* part : storages()) part->check_still_lent();
  }

  alignas(16) char element_[16] = {};
};

}  // namespace

const char* name(Layout layout) {
  constexpr const char* kNames[] = {"strided",    "sparse_coo", "sparse_csr",
                                    "sparse_csc", "sparse_bsr", "sparse_bsc"};
  return kNames[static_cast<int>(layout)];
}

const char* pointers_name(Layout layout) {
  return is_by_rows(layout) ? "crow_indices" : "ccol_indices";
}

const char* indices_name(Layout layout) {
  if (layout == Layout::SparseCoo) return "indices";
  return is_by_rows(layout) ? "col_indices" : "row_indices";
}

Tensor wrap(const Sparse& sparse) {
  if (!bind::extension->intercepts(kSparseFlags))
    bind::extension->set_intercepted(kSparseFlags, true);
  Shape strides = sparse.shape;
  for (std::size_t dim = 0; dim < strides.size(); ++dim) strides[dim] = 0;
  auto* storage = new SparseStorage(sparse);
  // Only the number of elements must fit, and not that of their bytes.
  Tensor tensor = place(storage, storage->begin, sparse.shape, strides, DType::Bool);
  const_cast<detail::TensorImpl&>(detail::impl(tensor)).dtype = sparse.values.dtype();
  return tensor;
}

const Sparse& parts_of(const Tensor& tensor) {
  OPSMITH_CHECK(detail::is_sparse(tensor), "the tensor must be sparse, but is strided");
  return static_cast<const SparseStorage*>(storage_of(tensor))->parts;
}

Leased::Leased(const Tensor& tensor)
    : sparse_(parts_of(tensor)),
      pointers_(storage_of(sparse_.pointers.value_or(sparse_.indices)), false),
      indices_(storage_of(sparse_.indices), false),
      values_(storage_of(sparse_.values), false) {}

std::uint32_t version_of(const Tensor& tensor) {
  const std::uint32_t own = storage_of(tensor)->version;
  if (!detail::is_sparse(tensor)) return own;
  const Sparse& parts = parts_of(tensor);
  return own + version_of(parts.values) + version_of(parts.indices) +
         (parts.pointers ? version_of(*parts.pointers) : 0);
}

bool has_recorded_values(const Tensor& tensor) {
  return detail::is_sparse(tensor) && storage_of(tensor)->recorded_writes !=
                                          storage_of(parts_of(tensor).values)->recorded_writes;
}

void check_on_cpu(const Tensor& tensor) {
  const detail::Place place = detail::place_of(tensor);
  OPSMITH_CHECK(place.has_data(), "the result depends on the indices, which ",
                place.is_fake ? "a fake" : "a meta", " tensor does not have");
  if (!place.is_cpu())
    OPSMITH_RAISE(NotImplemented, "there is no sparse kernel for ", Device{place.device.type});
}

}  // namespace opsmith::sparse
