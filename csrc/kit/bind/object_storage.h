#pragma once

#include <new>

#include "../core/tensor.h"
#include "python.h"

namespace opsmith::bind {

// Memory that lives for as long as a Python object.
class ObjectStorage : public detail::Storage {
 public:
  explicit ObjectStorage(PyObject* owner) : owner_(Py_NewRef(owner)) {}
  ~ObjectStorage() override {
    with_gil([this] {
      Py_XDECREF(view_);
      Py_DECREF(owner_);
    });
  }

  // The view through which the memory was lent.
  void also_hold(PyObject* view) { view_ = Py_NewRef(view); }

  // For the collector of cycles.
  int traverse(visitproc visit, void* arg) const {
    Py_VISIT(owner_);
    Py_VISIT(view_);
    return 0;
  }

 protected:
  PyObject* owner_;

 private:
  PyObject* view_ = nullptr;
};

// How many storages a lender could take back. While there is none, no call looks for one.
// Without the GIL they are not counted, since threads would contend for the count.
inline long revocable_storages = !kHasGil;

// Memory that its owner can free while it lives. A subclass asks the owner where it is now.
class RevocableStorage : public ObjectStorage {
 public:
  explicit RevocableStorage(PyObject* owner) : ObjectStorage(owner) {
    is_revocable = true;
    if (kHasGil) detail::retain(revocable_storages);
  }
  ~RevocableStorage() override {
    if (kHasGil) detail::atomic::subtract<detail::kRelaxed>(revocable_storages, 1);
  }

 protected:
  void check_lies_in(std::size_t address, std::size_t size, const char* lender) const {
    const std::size_t offset = reinterpret_cast<std::size_t>(begin) - address;
    OPSMITH_CHECK(begin == end || (offset <= size && std::size_t(end - begin) <= size - offset),
                  "the memory of this tensor was ", lender, "'s, and ", lender,
                  " has resized or moved it");
  }
};

// Raises unless the address suits the dtype.
inline void check_aligned(const Tensor& tensor) {
  const DType dtype = tensor.dtype();
  OPSMITH_CHECK(detail::is_aligned(detail::impl(tensor).data(), dtype) || tensor.numel() == 0,
                "the array's memory is not aligned for ", dtype, "; pass a copy");
}

// The same elements, kept alive by a new storage.
inline Tensor move_to(detail::Storage* storage, const Tensor& tensor) {
  storage->place = detail::place_of(tensor);
  storage->read_only = tensor.is_read_only();
  return adopt(storage, detail::impl(tensor).data(), tensor.shape(), tensor.strides().data(),
               tensor.dtype());
}

// A tensor that cannot outlive its call, which holds the object, needs nothing kept alive: all such
// tensors share a storage that is never deleted.
inline detail::Storage* call_storage(bool read_only) {
  alignas(detail::Storage) static OPSMITH_PER_THREAD char room[2][sizeof(detail::Storage)];
  static OPSMITH_PER_THREAD detail::Storage* shared[2] = {};
  detail::Storage*& storage = shared[read_only];
  if (!storage) {
    storage = ::new (room[read_only]) detail::Storage;
    storage->read_only = read_only;
    storage->references = 1;
  }
  return storage;
}

}  // namespace opsmith::bind
