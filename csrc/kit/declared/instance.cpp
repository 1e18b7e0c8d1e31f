#include "instance.h"

#include "kept.h"

namespace opsmith::bind {
namespace {

std::shared_ptr<void>& pointer_in(const Value& result) {
  return const_cast<std::shared_ptr<void>&>(
      *static_cast<const std::shared_ptr<void>*>(result.declared.data));
}

void give_object(Call& call, Instance& instance, std::shared_ptr<void>&& object) {
  // Calls that are under way may be using the first object.
  OPSMITH_CHECK(!(kHasGil ? std::exchange(instance.is_taken, true)
                          : detail::atomic::exchange<detail::kRelaxed>(instance.is_taken, true)),
                "the object has been initialised already; make a new one");
  if (call.keeping) call.keeping->pass_to(instance);
  instance.owner = std::move(object);
  detail::atomic::store<detail::kRelease>(instance.object, instance.owner.get());
}

}  // namespace

PyObject* new_instance(PyTypeObject* type, PyObject*, PyObject*) {
  PyObject* self = PyType_GenericAlloc(type, 0);
  if (self) ::new (&instance_at(self).owner) std::shared_ptr<void>;
  return self;
}

void free_instance(PyObject* self) {
  PyTypeObject* type = Py_TYPE(self);
  Instance& instance = instance_at(self);
  const bool is_collected = PyType_IS_GC(type);
  if (is_collected) PyObject_GC_UnTrack(self);
  if (instance.weak_references) PyObject_ClearWeakRefs(self);
  instance.owner.~shared_ptr();
  if (instance.kept) forget_kept(instance);
  is_collected ? PyObject_GC_Del(self) : PyObject_Free(self);
  Py_DECREF(type);
}

int traverse_instance(PyObject* self, visitproc visit, void* arg) {
  Py_VISIT(Py_TYPE(self));
  return instance_at(self).kept ? traverse_kept(instance_at(self), visit, arg) : 0;
}

Match convert_instance(Parse& parse, const Type& type, PyObject* object, Value& value) {
  if (!PyObject_TypeCheck(object, reinterpret_cast<PyTypeObject*>(type.declared->type)))
    return Match::No;
  if (hold_instance(object, value)) return Match::Yes;
  parse.complaint = "has not been initialised: its class's __init__ has not run, or has failed";
  return Match::BadValue;
}

PyObject* instance_to_python(Call& call, const Type& type, const Value& value) {
  if (value.declared.owner) return Py_NewRef(static_cast<PyObject*>(value.declared.owner));
  if (!pointer_in(value))
    OPSMITH_RAISE(Runtime, "the kernel returned a null ", type.declared->name);
  if (call.function.role == Role::Constructor) {
    give_object(call, instance_at(call.self), std::move(pointer_in(value)));
    return Py_NewRef(Py_None);
  }
  Object made(new_instance(reinterpret_cast<PyTypeObject*>(type.declared->type)));
  give_object(call, instance_at(made.get()), std::move(pointer_in(value)));
  return made.release();
}

PyObject* nullable_to_python(Call& call, const Type& type, const Value& value) {
  const bool is_null = !value.declared.owner && !pointer_in(value);
  return is_null ? Py_NewRef(Py_None) : instance_to_python(call, *type.element, value);
}

}  // namespace opsmith::bind
