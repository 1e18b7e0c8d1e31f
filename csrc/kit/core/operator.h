// An operator as two functions that know no Python, and the frame that a caller hands to both.
//
// A caller fills the frame's slots with the arguments, calls `infer`, puts a tensor in the slot of
// each result that it has described, and calls `run`, which leaves the other results in theirs.
// It holds a `ScratchScope` around `run`. `outputs.h` says what else a result with a plan needs.
#pragma once

#include <optional>
#include <string>

#include "arena.h"
#include "generator.h"
#include "scratch.h"
#include "value.h"

namespace opsmith {
template <class T>
class Output;
}

namespace opsmith::detail {

class Frame;
struct OutputPlan;
struct PendingOutput;

// A group of `dtypes`, as NumPy's conventions need it: its arguments, and its dtypes as declared.
struct CastGroup {
  std::span<const std::uint8_t> slots;
  std::span<const DType> dtypes;
};

// One entry of a declaration file.
struct Operator {
  const char* name;
  std::uint8_t arguments;
  std::uint8_t results;
  // Checks the dtypes, and describes the results that have a rule. It reads no element, so the
  // tensors need no memory. Null if there is nothing to do.
  void (*infer)(Frame& frame) = nullptr;
  // Calls the kernel for those dtypes. Null if there is none in C++.
  void (*run)(Frame& frame) = nullptr;
  // Takes the place of both, for a call with a sparse tensor. Its kernel returns the result.
  void (*run_sparse)(Frame& frame) = nullptr;
  std::span<const DTypeSet> groups = {};
  const char* codes = nullptr;       // Of the arguments and results, if a back end can run it.
  const CastGroup* casts = nullptr;  // One for each group, under NumPy's conventions.

  // The slots are the arguments, then one that is left to the caller, then the results.
  int result_slot(int result) const { return arguments + 1 + result; }
  std::size_t slots() const { return result_slot(results); }
};

// A result that the caller is to provide. It is contiguous if there are no strides.
struct Description {
  int result;
  DType dtype;
  bool may_cast;  // A target may have any dtype of this one's category, or of a later one.
  Ints shape;
  Ints strides;
  const Description* next;
  OutputPlan* plan = nullptr;  // Null if the kernel only fills a new tensor.
  bool is_wanted = true;  // Otherwise an argument is the result, or the kernel will ask for it.
};

// The caller knows the argument's name.
class ArgumentError : public Error {
 public:
  ArgumentError(const Error& cause, int slot) : Error(cause), slot(slot) {}

  int slot;
};

class Frame {
 public:
  // An argument that holds tensors of a group.
  struct Member {
    std::uint8_t slot, group;
  };

  Frame() = default;
  explicit Frame(const Operator& called) : op(&called) {
    slots = arena.reserve<Value>(op->slots());
  }

  template <class T>
  decltype(auto) get(int slot) {
    return unpack(slots[slot], static_cast<T*>(nullptr));
  }

  bool has(int slot) const { return slots[slot].tag != Value::Tag::None; }

  // What `infer` is made of. `check_dtypes` comes first, if there is any group.
  void check_dtypes(std::span<const Member> members);
  void use_dtype(int group, DType dtype);
  DType dtype(int group) const { return static_cast<DType>(dtypes[group]); }
  DType dtype_of_target(int result, DType otherwise) const {
    return targets ? targets[result].array.tensor->dtype() : otherwise;
  }
  // `Ints` must last as long as the frame, as an argument's shape does.
  Description& describe(int result, Ints shape, DType dtype, bool may_cast = false);
  Description& describe(int result, const Shape& shape, DType dtype, bool may_cast = false);
  Description& describe(int result, const Shape& shape, DType dtype, bool may_cast,
                        const Shape& strides);

  // What `run` is made of. `instance` is the position of the groups' dtypes among all their
  // combinations, the first group varying slowest.
  std::size_t instance() const;
  template <class T>
  void give(int result, T&& value) {
    slots[op->result_slot(result)] = pack(std::move(value));
  }
  void give(int result, Tensor&& tensor);

  const Operator* op;
  Value* slots;
  const Value* targets = nullptr;  // Null, or for each result the tensor that it is to go to.
  std::int8_t* dtypes = nullptr;   // For each group its dtype, or -1 if it has no tensor.
  const Description* descriptions = nullptr;
  bool follows_numpy = false;  // NumPy's conventions apply to this call.
  bool guesses_sizes = false;  // Some stand for sizes that a tracer does not know.
  Arena arena;

 private:
  Ints keep(Ints sizes);
  void check_dtype(int group, const Value& value);

  // clang-format off
  static std::int64_t unpack(const Value& value, std::int64_t*) { return value.integer; }
  static bool unpack(const Value& value, bool*) { return value.integer != 0; }
  static double unpack(const Value& value, double*) { return value.real; }
  static Scalar unpack(const Value& value, Scalar*) { return value.scalar; }
  static std::string_view unpack(const Value& value, std::string_view*) { return value.text; }
  static Device unpack(const Value& value, Device*) { return value.device; }
  static const Data& unpack(const Value& value, Data*) { return *value.array.data; }
  static Index unpack(const Value& value, Index*) { return value.object<Index>(); }
  static Generator unpack(const Value& value, Generator*) { return Generator(value.state()); }
  static const Tensor& unpack(const Value& value, Tensor*) { return *value.array.tensor; }
  // clang-format on
  Shape unpack(const Value& value, Shape*) { return unpack(value, static_cast<Ints*>(nullptr)); }

  template <class T>
  decltype(auto) unpack(const Value& value, T*) {
    if constexpr (std::is_enum_v<T>) {
      return static_cast<T>(value.integer);
    } else if constexpr (std::is_pointer_v<T>) {
      return static_cast<T>(value.tag == Value::Tag::None ? nullptr
                                                          : const_cast<void*>(value.declared.data));
    } else if constexpr (requires { Fields<T>::kCount; }) {
      T* record = arena.make<T>();
      assign(*record, value);
      return static_cast<const T&>(*record);
    } else {
      return value.object<T>();
    }
  }

  template <class T>
  [[gnu::noinline]] static View<T> unpack(const Value& value, View<T>*) {
    return value.array.tensor->view<T>();
  }

  template <class T>
  static Output<T> unpack(const Value& value, Output<T>*) {
    return Output<T>(const_cast<PendingOutput&>(value.object<PendingOutput>()));
  }

  template <class T>
  std::optional<T> unpack(const Value& value, std::optional<T>*) {
    if (value.tag == Value::Tag::None) return std::nullopt;
    return unpack(value, static_cast<T*>(nullptr));
  }

  template <class T>
  [[gnu::noinline]] std::span<const T> unpack(const Value& value, std::span<const T>*) {
    T* items = arena.reserve<T>(value.list.size);
    for (std::size_t i = 0; i < value.list.size; ++i) {
      arena.own(::new (items + i) T(unpack(value.list.items[i], items)));
    }
    return {items, value.list.size};
  }

  // A struct owns its text and its lists.
  template <class T>
  void assign(T& field, const Value& value) {
    if constexpr (requires { Fields<T>::kCount; }) {
      const Value* next = static_cast<const Value*>(value.declared.data);
      Fields<T>::each(field, [&](auto& inner) { assign(inner, *next++); });
    } else if constexpr (std::is_same_v<T, std::string>) {
      field = value.text;
    } else if constexpr (requires { field.has_value(); }) {
      value.tag == Value::Tag::None ? field.reset() : assign(field.emplace(), value);
    } else if constexpr (requires { field.clear(); }) {
      field.clear();
      for (std::size_t i = 0; i < value.list.size; ++i) {
        typename T::value_type item{};
        assign(item, value.list.items[i]);
        field.push_back(std::move(item));
      }
    } else {
      field = unpack(value, &field);
    }
  }

  // For a std::shared_ptr, whose header only a library with classes needs.
  template <template <class> class Pointer, class T>
    requires requires { typename Pointer<T>::weak_type; }
  [[gnu::always_inline]] Value pack(Pointer<T>&& object) {
    return Value::Declared{nullptr, keep_object<Pointer<void>>(std::move(object))};
  }

  template <class Pointer>
  [[gnu::noinline]] Pointer* keep_object(Pointer&& object) {
    return arena.keep(std::move(object));
  }

  template <class T>
  Value pack(T value) {
    if constexpr (std::is_enum_v<T> || std::is_integral_v<T>) {
      return static_cast<std::int64_t>(value);
    } else if constexpr (std::is_same_v<T, Tensor>) {
      return arena.keep(std::move(value));
    } else if constexpr (std::is_same_v<T, std::string>) {
      return std::string_view(*arena.keep(std::move(value)));
    } else if constexpr (requires { Fields<T>::kCount; }) {
      Value *const first = arena.reserve<Value>(Fields<T>::kCount), *next = first;
      Fields<T>::each(value, [&](auto& field) { *next++ = pack(std::move(field)); });
      return Value::Declared{nullptr, first};
    } else if constexpr (std::is_convertible_v<T, Value>) {
      return value;
    } else {
      return Value::pointing_to(arena.keep(std::move(value)));
    }
  }

  Value pack(Shape&& shape) { return Value::pointing_to(arena.keep(keep(shape))); }

  template <class T>
  Value pack(std::optional<T>&& value) {
    return value ? pack(std::move(*value)) : Value(nullptr);
  }

  // For a std::vector, whose header only the kernels need.
  template <template <class...> class Vector, class T, class Allocator>
    requires std::is_same_v<typename Vector<T, Allocator>::allocator_type, Allocator>
  [[gnu::noinline]] Value pack(Vector<T, Allocator>&& values) {
    Value* items = arena.reserve<Value>(values.size());
    for (std::size_t i = 0; i < values.size(); ++i) items[i] = pack(T(std::move(values[i])));
    return {items, values.size()};
  }

  const Description** last_description_ = &descriptions;
};

}  // namespace opsmith::detail
