// Finds the Python side of a declared enum or struct.
#pragma once

#include "../bind/call.h"
#include "../bind/package.h"
#include "types.h"

namespace opsmith::bind {

// What `prepare` makes of the class. It is kept.
template <class Prepare>
PyObject* found_for(Definition& definition, Prepare prepare) {
  if (PyObject* known = detail::atomic::load<detail::kAcquire>(definition.found)) return known;
  Object type = package_attribute("_declared", definition.name);
  OPSMITH_CHECK(PyType_Check(type.get()), definition.name, " is not a class");
  PyObject* found = prepare(std::move(type)).release();
  detail::atomic::store<detail::kRelease>(definition.found, found);
  return found;
}

}  // namespace opsmith::bind
