#include "memory.h"

#include "../../bind/object_storage.h"
#include "api.h"

namespace opsmith::bind {
namespace {

Imported torch_storage_class("torch", "UntypedStorage");

// torch's own error for a tensor that it cannot export runs to pages, and may not name the cause.
[[noreturn]] void explain_failed_export(PyObject* object) {
  if (!PyErr_ExceptionMatches(PyExc_Exception)) throw PythonError();
  PyErr_Clear();
  const auto text_of = [&](const char* name) {
    const Object text(PyObject_Str(attribute(object, name).get()));
    return std::string(PyBytes_AsString(Object(PyUnicode_AsUTF8String(text.get())).get()));
  };
  OPSMITH_RAISE(Value, "expected a dense tensor in the CPU's memory, but torch cannot lend this ",
                "one (layout ", text_of("layout"), ", dtype ", text_of("dtype"), ", device ",
                text_of("device"), ")");
}

// It is 0 for a storage without memory, for some of which torch raises.
std::size_t address_of(PyObject* storage) {
  PyObject* address = torch().storage_address(storage);
  if (address) return PyLong_AsSize_t(Object(address).get());
  if (!PyErr_ExceptionMatches(PyExc_RuntimeError)) throw PythonError();
  PyErr_Clear();
  return 0;
}

// Holds torch's storage, since the tensor lets go of that in `set_`, a swap or an assignment to
// `data`. Even so, `resize_` and `share_memory_` free the memory and put other memory in its place.
class TorchStorage final : public RevocableStorage {
 public:
  static detail::Storage* keep(PyObject* storage) { return new TorchStorage(storage); }

  void check_lies_at(std::size_t address) const {
    const Object size(torch().storage_size(owner_));
    check_lies_in(address, address ? PyLong_AsSize_t(size.get()) : 0, "torch");
  }

 private:
  using RevocableStorage::RevocableStorage;

  void ask_lender() const override { check_lies_at(address_of(owner_)); }
};

Tensor described(PyObject* object, PyObject* owner, detail::Storage* (*keep)(PyObject*)) {
  if (const dl::ExchangeApi* exchange = torch().exchange) {
    dl::Tensor description;
    if (exchange->describe(object, &description) != 0) explain_failed_export(object);
    return borrow_described(description, owner, keep);
  }
  const Tensor lent = import_dlpack(Object(PyObject_CallMethod(object, "detach", nullptr)).get());
  return move_to(keep(owner), lent);
}

}  // namespace

Tensor memory_of_torch_tensor(PyObject* object, bool is_hidden) {
  if (is_hidden) return described(object, object, [](PyObject*) { return call_storage(false); });
  PyObject* found = torch().untyped_storage(object);
  if (!found) explain_failed_export(object);
  const Object storage(found);
  // A subclass may answer with anything.
  OPSMITH_CHECK(torch_storage_class.has_instance(found), "untyped_storage() gave no storage");
  // This comes first, since it gives a lazy clone memory of its own.
  const std::size_t address = address_of(storage.get());
  Tensor tensor = described(object, storage.get(), TorchStorage::keep);
  // torch describes a view of a tensor without memory as null plus the view's offset.
  OPSMITH_CHECK(address || tensor.numel() == 0, "the array has no memory: it only stands for one");
  static_cast<const TorchStorage*>(detail::impl(tensor).storage)->check_lies_at(address);
  return tensor;
}

}  // namespace opsmith::bind
