#include "sum.h"

#include "gradients.h"
#include "kit/kinds/own.h"

namespace opsmith::autograd {
namespace {

// The function gets an object of its own, since its views would give this one a history.
Object changed(Object gradient, const Object& apply) {
  const Object alias = bind::wrap_tensor(bind::tensor_of(writable(std::move(gradient)).get()));
  const Object result = bind::invoke(apply.get(), {alias.get()});
  OPSMITH_CHECK(bind::is_own_tensor(result.get()), "a change of a gradient gave no tensor");
  return bind::wrap_tensor(bind::tensor_of(result.get()));
}

}  // namespace

std::optional<Change> Change::from(PyObject* object) {
  if (!PyTuple_Check(object)) return std::nullopt;
  static PyObject* type = nullptr;
  if (!type) type = bind::package_attribute("_backward", "Change").release();
  if (reinterpret_cast<PyObject*>(Py_TYPE(object)) != type) return std::nullopt;
  PyObject *start, *apply;
  long long size;
  if (!PyArg_ParseTuple(object, "OOL", &start, &apply, &size)) throw bind::PythonError();
  return Change{bind::is_own_tensor(start) ? Object::borrow(start) : Object(),
                Object::borrow(apply), size};
}

void Sum::add(Object gradient) {
  total_ = total_ ? Object(PyNumber_Add(total_.get(), gradient.get())) : std::move(gradient);
}

void Sum::add(Change change, const Output& output) {
  if (change.start) return add(changed(std::move(change.start), change.apply));
  changes_.push_back(std::move(change.apply));
  // Those that wait never hold much more memory than the whole gradient.
  if ((waiting_size_ += change.size) >= sparse::product(output.shape)) apply_changes(output);
}

Object Sum::take(const Output& output) {
  apply_changes(output);
  return std::move(total_);
}

void Sum::apply_changes(const Output& output) {
  if (!total_ && !changes_.empty()) total_ = zeros_for(output);
  for (Object& apply : changes_) total_ = changed(std::move(total_), Object(std::move(apply)));
  changes_.clear();
  waiting_size_ = 0;
}

}  // namespace opsmith::autograd
