#include "kept.h"

#include "../bind/arrays.h"
#include "../bind/object_storage.h"

namespace opsmith::bind {

struct KeptArray {
  Tensor tensor;
  bool is_shared;  // Another object may have it too.
  long references = 0;

  const ObjectStorage& storage() const {
    return *static_cast<const ObjectStorage*>(detail::impl(tensor).storage);
  }
};

namespace {

// How many other handles there are to a tensor's memory. 2 stands for any more than one.
long other_holders(const Tensor& tensor) {
  const detail::TensorImpl& impl = detail::impl(tensor);
  if (detail::atomic::load<detail::kAcquire>(impl.storage->references) > 1) return 2;
  return detail::atomic::load<detail::kAcquire>(impl.references) - 1;
}

}  // namespace

// A list.
struct KeptArrays {
  KeptArrays(KeptArray* array, KeptArrays* next) : array(array), next(next) {
    detail::retain(array->references);
  }

  ~KeptArrays() {
    if (detail::release(array->references)) delete array;
  }

  KeptArray* array;
  KeptArrays* next;
};

Keeping::Keeping(Call& call, std::span<const ObjectUse> uses) : call_(call), uses_(uses) {
  for (const ObjectUse& use : uses) {
    try {
      for (const KeptArrays* each = use.instance->kept; each; each = each->next) {
        if (other_holders(each->array->tensor)) each->array->storage().check_still_lent();
      }
    } catch (const Error& error) {
      const std::string message =
          detail::join({"the object has kept an array, but ", error.what()});
      throw detail::ArgumentError(Error(error.kind(), message), use.parameter->slot);
    }
  }
}

void Keeping::pass_to(Instance& heir) {
  // Letting go of an array may run Python code, which has to wait for the end of the call.
  for (KeptArrays** place = &heir.kept; *place;) {
    KeptArrays* each = *place;
    if (other_holders(each->array->tensor)) {
      place = &each->next;
    } else {
      *place = each->next;
      call_.arena.keep(std::unique_ptr<KeptArrays>(each));
    }
  }
  const auto share = [&](const KeptArrays* list) {
    for (const KeptArrays* const own = heir.kept; list; list = list->next) {
      const KeptArrays* known = own;
      while (known && known->array != list->array) known = known->next;
      if (known || !other_holders(list->array->tensor)) continue;
      detail::atomic::store<detail::kRelaxed>(list->array->is_shared, true);
      heir.kept = new KeptArrays(list->array, heir.kept);
    }
  };
  for (const ObjectUse& use : uses_) {
    if (use.instance != &heir) share(use.instance->kept);
  }
  if (fresh_) return share(fresh_);
  for (const HeldArray* held = call_.held; held; held = held->next) {
    const Tensor& tensor = *held->tensor;
    if (!dynamic_cast<const ObjectStorage*>(detail::impl(tensor).storage) || !other_holders(tensor))
      continue;
    auto* array = new KeptArray{tensor, call_.kind->is_own};
    fresh_ = call_.arena.make<KeptArrays>(array, fresh_);
    heir.kept = new KeptArrays(array, heir.kept);
  }
}

void forget_kept(Instance& instance) {
  while (KeptArrays* first = instance.kept) instance.kept = first->next, delete first;
}

// Under a claim, a kernel could change the counts between the collector's passes.
int traverse_kept(const Instance& instance, visitproc visit, void* arg) {
  if (instance.owner.use_count() != 1 || Claim::is_on(instance.object)) return 0;
  for (const KeptArrays* each = instance.kept; each; each = each->next) {
    const KeptArray& array = *each->array;
    if (array.is_shared || other_holders(array.tensor) > 1) continue;
    if (const int status = array.storage().traverse(visit, arg)) return status;
  }
  return 0;
}

}  // namespace opsmith::bind
