#include "own.h"

#include <structmember.h>

#include <cstddef>
#include <new>

#include "../bind/extension.h"
#include "../bind/lending.h"
#include "../bind/members.h"
#include "../core/layout.h"
#include "own/shortcut.h"

namespace opsmith::bind {
namespace {

// Above NumPy's scalars and arrays, so that they leave `np.float32(2) + t` to the tensor.
constexpr double kArrayPriority = 1000;

// Dead objects of the class itself, which cost less to revive than to allocate.
constexpr int kMostSpare = 64;
PyObject* spare_objects[kMostSpare];
int spare_count = 0;

TensorObject* as_tensor_object(PyObject* object) { return reinterpret_cast<TensorObject*>(object); }

// An instance is a valid, empty tensor even if `__init__` never runs.
PyObject* new_tensor(PyTypeObject* type, PyObject*, PyObject*) {
  try {
    return wrap_tensor(Tensor::empty(Shape{0}, DType::Float32), type).release();
  } catch (...) {
    raise_current_exception("Tensor");
    return nullptr;
  }
}

int traverse_tensor(PyObject* self, visitproc visit, void* arg) {
  Py_VISIT(as_tensor_object(self)->dict);
  Py_VISIT(as_tensor_object(self)->history);
  Py_VISIT(Py_TYPE(self));
  return 0;
}

int clear_tensor(PyObject* self) {
  Py_CLEAR(as_tensor_object(self)->dict);
  Py_CLEAR(as_tensor_object(self)->history);
  return 0;
}

void free_tensor(PyObject* self) {
  PyObject_GC_UnTrack(self);
  PyTypeObject* type = Py_TYPE(self);
  if (as_tensor_object(self)->weak_references) PyObject_ClearWeakRefs(self);
  clear_tensor(self);
  tensor_of(self).~Tensor();
  if (type == tensor_class && spare_count < kMostSpare) {
    spare_objects[spare_count++] = self;
  } else {
    type->tp_free(self);
  }
  Py_DECREF(type);
}

const Tensor& tensor_to_export(PyObject* self) {
  if (detail::is_sparse(tensor_of(self)))
    OPSMITH_RAISE(Buffer, "a sparse tensor has no buffer; use its to_dense()");
  if (as_tensor_object(self)->history) extension->check_exportable(self);
  return detail::as_dense(tensor_of(self));
}

void create_tensor_class() {
  static const std::string qualified_name = detail::join({package_name(), ".Tensor"});
  static PyMemberDef members[] = {
      {"__dictoffset__", T_PYSSIZET, offsetof(TensorObject, dict), READONLY, nullptr},
      {"__weaklistoffset__", T_PYSSIZET, offsetof(TensorObject, weak_references), READONLY,
       nullptr},
      {},
  };
  static PyGetSetDef properties[] = {
      {"__dict__", PyObject_GenericGetDict, PyObject_GenericSetDict, nullptr, nullptr},
      {},
  };
  PyType_Slot slots[] = {
      {Py_tp_doc, const_cast<char*>("An array of numbers with a shape, a dtype and a device.")},
      {Py_tp_new, reinterpret_cast<void*>(new_tensor)},
      {Py_tp_dealloc, reinterpret_cast<void*>(free_tensor)},
      {Py_tp_traverse, reinterpret_cast<void*>(traverse_tensor)},
      {Py_tp_clear, reinterpret_cast<void*>(clear_tensor)},
      {Py_tp_members, members},
      {Py_tp_getset, properties},
      {Py_bf_getbuffer, reinterpret_cast<void*>(get_buffer<tensor_to_export>)},
      {Py_bf_releasebuffer, reinterpret_cast<void*>(release_buffer)},
      {},
  };
  PyType_Spec spec{qualified_name.c_str(), sizeof(TensorObject), 0,
                   Py_TPFLAGS_DEFAULT | Py_TPFLAGS_BASETYPE | Py_TPFLAGS_HAVE_GC, slots};
  Object type(PyType_FromSpec(&spec));
  const Object priority(PyFloat_FromDouble(kArrayPriority));
  check(PyObject_SetAttrString(type.get(), "__array_priority__", priority.get()));
  tensor_class = reinterpret_cast<PyTypeObject*>(type.release());
}

[[gnu::cold]] void define_tensor_class(PyObject* module) {
  create_tensor_class();
  auto* type = reinterpret_cast<PyObject*>(tensor_class);
  PyObject* root_names = PyDict_GetItemString(attribute(module, "_exports").get(), "");
  check(PyDict_SetItemString(root_names, "Tensor", type));
  for (const Exported& item : library().exports) {
    if (item.owner) continue;
    plan_shortcuts(*item.function);
    if (item.setter) plan_shortcuts(*item.setter);
    if (item.function->is_of_tensor) add_member(type, item);
  }
  // For a class's signature, `inspect` binds `__init__` to the class, which a bare one refuses.
  const Object constructor(PyInstanceMethod_New(attribute(type, "__init__").get()));
  check(PyObject_SetAttrString(type, "__init__", constructor.get()));
}

}  // namespace

Object wrap_tensor(Tensor tensor, PyTypeObject* type) {
  const bool revives = type == tensor_class && spare_count > 0;
  Object object(revives ? PyObject_Init(spare_objects[--spare_count], type)
                        : type->tp_alloc(type, 0));
  ::new (&tensor_of(object.get())) Tensor(std::move(tensor));
  if (revives) PyObject_GC_Track(object.get());
  return object;
}

constexpr ArrayKind own_kind{
    .name = "Tensor",
    .holds = is_own_tensor,
    .borrow = [](PyObject* object, const Use&) { return tensor_of(object); },
    .wrap = [](Tensor&& tensor, PyObject*,
               const Tensor*) { return wrap_tensor(std::move(tensor)); },
    .define = define_tensor_class,
    .is_own = true,
};

}  // namespace opsmith::bind
