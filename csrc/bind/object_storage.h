#pragma once

#include "../core/storage.h"
#include "python.h"

namespace opsmith::bind {

// Memory that lives for as long as a Python object.
class ObjectStorage final : public detail::Storage {
 public:
  explicit ObjectStorage(PyObject* owner) : owner_(Py_NewRef(owner)) {}
  ~ObjectStorage() override {
    with_gil([this] { Py_DECREF(owner_); });
  }

 private:
  PyObject* owner_;
};

}  // namespace opsmith::bind
