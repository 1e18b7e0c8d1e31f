// An argument or a result of an operator.
#pragma once

#include <cstddef>
#include <string_view>

#include "exchange.h"

namespace opsmith::detail {

struct Value {
  enum class Tag : std::uint8_t {
    None,
    Plain,
    List,
    // The caller must give each of these three a tensor before the operator sees it.
    Array,
    Number,   // It stands where a tensor could.
    Foreign,  // An array that need not be of the call's kind.
  };
  struct List {
    const Value* items;
    std::size_t size;
  };
  struct Array {
    void* owner;  // What the caller knows it as, if anything. An operator never looks at it.
    const Tensor* tensor;
    const Data* data = nullptr;  // Set for a `Data`.
  };

  // An object of a declared class, or a declared struct. `data` points to the object of an
  // argument, to the std::shared_ptr<void> of a result, or to the struct's fields as values.
  struct Declared {
    void* owner;
    const void* data;
  };

  Value() {}
  constexpr Value(Declared value) : tag(Tag::Plain), declared(value) {}
  constexpr Value(std::nullptr_t) : tag(Tag::None), integer(0) {}
  constexpr Value(std::int64_t value) : tag(Tag::Plain), integer(value) {}
  constexpr Value(double value) : tag(Tag::Plain), real(value) {}
  constexpr Value(Scalar value) : tag(Tag::Plain), scalar(value) {}
  constexpr Value(std::string_view value) : tag(Tag::Plain), text(value) {}
  constexpr Value(Device value) : tag(Tag::Plain), device(value) {}
  constexpr Value(const Value* items, std::size_t size) : tag(Tag::List), list{items, size} {}
  constexpr Value(const Tensor* tensor, void* owner = nullptr)
      : tag(Tag::Array), array{owner, tensor} {}

  // For a C++ type that has no member here. The object must outlive the value.
  static Value pointing_to(const void* object) {
    Value value;
    value.tag = Tag::Plain;
    value.pointer = object;
    return value;
  }

  template <class T>
  const T& object() const {
    return *static_cast<const T*>(pointer);
  }

  // That of a `Generator`.
  std::uint64_t* state() const { return const_cast<std::uint64_t*>(&object<std::uint64_t>()); }

  Tag tag;
  union {
    std::int64_t integer;  // Also a bool, or an enumerator.
    double real;
    Scalar scalar;
    std::string_view text;
    Device device;
    List list;
    Array array;
    Declared declared;
    const void* pointer;
  };
};

}  // namespace opsmith::detail
