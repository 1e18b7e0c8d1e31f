// A call that has objects among its arguments or results.
#pragma once

#include "claims.h"

namespace opsmith::bind {

// Set once there has been a view of an object's memory. It says whether this object has one now.
inline bool (*is_on_loan)(const void* object) = nullptr;

// Claims the objects, and has `run` make the call. It gets each object once.
PyObject* with_claim(Call& call, PyObject* (*run)(Call& call, std::span<const ObjectUse> uses));

// Prepares a member of a declared class for `call_member`.
void plan_member(const Function& function);

}  // namespace opsmith::bind
