// Lets hand-written pybind11 code sit beside generated bindings, in the module `LIBRARY._C`.
#pragma once

#ifdef Py_LIMITED_API
#error "pybind11 code cannot be built for abi3: remove wheel.py-api from pyproject.toml"
#endif

#include <pybind11/pybind11.h>

#include <optional>

#include "../../kit/bind/arrays.h"
#include "../../kit/bind/extension.h"
#include "../../kit/bind/lending.h"
#include "kernel.h"

// An argument is any kind of array that the library takes, and is not copied. A result is the
// library's own Tensor if it has one, and else a NumPy array.
template <>
struct pybind11::detail::type_caster<opsmith::Tensor> {
  static constexpr auto name = const_name("Tensor");

  template <class T>
  using cast_op_type = movable_cast_op_type<T>;
  operator opsmith::Tensor*() { return &*value; }
  operator opsmith::Tensor&() { return *value; }
  operator opsmith::Tensor&&() && { return std::move(*value); }

  bool load(handle source, bool) {
    const opsmith::bind::ArrayKind* kind = opsmith::bind::kind_of(source.ptr());
    if (!kind) return false;
    opsmith::bind::extension->check_reachable(value.emplace(kind->borrow(source.ptr(), {})));
    opsmith::detail::impl(*value).storage->check_still_lent();
    return true;
  }

  static handle cast(const opsmith::Tensor& tensor, return_value_policy, handle) {
    using namespace opsmith::bind;
    const ArrayKind& kind = *library().kinds[0];
    return (kind.is_own ? kind.wrap(opsmith::Tensor(tensor), nullptr, nullptr) : to_numpy(tensor))
        .release();
  }

  std::optional<opsmith::Tensor> value;
};

namespace opsmith::bind {

template <void (*Define)(pybind11::module_&)>
void extend_with_pybind11(PyObject* object) {
  pybind11::register_local_exception_translator([](std::exception_ptr error) {
    try {
      std::rethrow_exception(error);
    } catch (const Error&) {
      raise_current_exception(nullptr);
    } catch (const PythonError&) {
    }
  });
  auto module = pybind11::reinterpret_borrow<pybind11::module_>(object);
  Define(module);
}

}  // namespace opsmith::bind

// Takes the place of PYBIND11_MODULE. A library may have one in each of its files.
#define OPSMITH_PYBIND11(module)                                  \
  static void opsmith_define(::pybind11::module_&);               \
  static const ::opsmith::bind::HandWritten opsmith_hand_written( \
      ::opsmith::bind::extend_with_pybind11<opsmith_define>);     \
  static void opsmith_define(::pybind11::module_& module)
