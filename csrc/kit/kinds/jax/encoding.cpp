#include "encoding.h"

#include <cstring>

namespace opsmith::bind::xla {
namespace {

// Each value starts with one of these.
enum class Mark : char { None, Array, Word, Scalar, Number, Text, List, Struct };

// Without a buffer, it only counts.
struct Encoder {
  char* buffer = nullptr;
  PyObject** arrays = nullptr;
  std::size_t size = 0, count = 0;

  void put_bytes(const void* data, std::size_t length) {
    if (buffer && length) std::memcpy(buffer + size, data, length);
    size += length;
  }

  template <class... T>
  void put(T... values) {
    (put_bytes(&values, sizeof values), ...);
  }

  // Field by field, since a Scalar's padding would make equal calls differ.
  void put_number(Mark mark, const Scalar& value) {
    const auto [re, im] = value.to<detail::ComplexPair<double>>();
    const bool is_integer = !value.is_floating_point() && !value.is_complex();
    put(mark, value.dtype(), is_integer ? value.to<std::uint64_t>() : 0, re, im);
  }

  void put_value(const Type& type, const Value& value) {
    if (value.tag == Value::Tag::None) {
      put(Mark::None);
    } else if (value.tag == Value::Tag::Array) {
      if (arrays) arrays[count] = object_of(value);
      ++count, put(Mark::Array);
    } else if (value.tag == Value::Tag::List) {
      put(Mark::List, value.list.size);
      for (std::size_t i = 0; i < value.list.size; ++i) put_value(type, value.list.items[i]);
    } else if (value.tag == Value::Tag::Number || type.shortcut == Shortcut::Scalar) {
      put_number(value.tag == Value::Tag::Number ? Mark::Number : Mark::Scalar, value.scalar);
    } else if (type.is_text) {
      put(Mark::Text, value.text.size()), put_bytes(value.text.data(), value.text.size());
    } else if (type.definition && !type.definition->fields.empty()) {
      put(Mark::Struct, type.definition->fields.size());
      const Value* next = static_cast<const Value*>(value.declared.data);
      for (const Parameter& field : type.definition->fields)
        put_value(field.type->innermost(), *next++);
    } else {
      // An integer or a double. An operator with any other type is refused.
      put(Mark::Word), put_bytes(&value.integer, sizeof value.integer);
    }
  }

  void put_call(const Call& call) {
    put(call.signature);
    for (int slot = 0; slot <= call.op->arguments; ++slot) {
      const Parameter *found = call.signature->first, *end = found + call.signature->count;
      while (found != end && found->slot != slot) ++found;
      found == end ? put(Mark::None) : put_value(found->type->innermost(), call.slots[slot]);
    }
  }
};

}  // namespace

Encoded encode(Call& call) {
  Encoder counter;
  counter.put_call(call);
  Encoder writer{call.arena.reserve<char>(counter.size),
                 call.arena.reserve<PyObject*>(counter.count)};
  writer.put_call(call);
  return {{writer.buffer, writer.size}, writer.arrays, writer.count};
}

// The address of the overload gives way to two positions in the library's tables.
std::string as_attribute(const Call& call, const Encoded& encoded) {
  std::uint32_t place[2] = {0, std::uint32_t(call.signature - call.function.first)};
  while (place[0] < library().exports.count &&
         library().exports[place[0]].function != &call.function)
    ++place[0];
  std::string attribute(reinterpret_cast<const char*>(place), sizeof place);
  return attribute.append(encoded.bytes.substr(sizeof call.signature));
}

std::string_view Decoder::take_bytes(std::size_t size) {
  OPSMITH_CHECK(size <= rest_.size(), "the call's attribute is cut short");
  return std::exchange(rest_, rest_.substr(size)).substr(0, size);
}

template <class T>
T Decoder::take() {
  T value;
  std::memcpy(&value, take_bytes(sizeof value).data(), sizeof value);
  return value;
}

Decoder::Decoder(std::string_view attribute) : rest_(attribute) {
  const auto function = take<std::uint32_t>(), overload = take<std::uint32_t>();
  const Table<Exported> exports = library().exports;
  OPSMITH_CHECK(function < exports.count && overload < exports[function].function->count,
                "the library has no such overload");
  function_ = exports[function].function;
  signature_ = function_->first + overload;
}

void Decoder::fill(detail::Frame& frame, NextArray* next_array, void* context) {
  for (int slot = 0; slot < frame.op->arguments; ++slot)
    frame.slots[slot] = take_value(frame.arena, next_array, context);
}

Value Decoder::take_value(detail::Arena& arena, NextArray* next_array, void* context) {
  switch (const Mark mark = take<Mark>()) {
    case Mark::Array:
      return next_array(context);
    case Mark::Word:
      return take<std::int64_t>();
    case Mark::Text:
      return take_bytes(take<std::size_t>());
    case Mark::Scalar:
    case Mark::Number: {
      const auto dtype = take<DType>();
      const auto bits = take<std::uint64_t>();
      const auto parts = take<detail::ComplexPair<double>>();
      const Scalar value = dtype == DType::Bool      ? Scalar(bits != 0)
                           : dtype == DType::Int64   ? Scalar(std::int64_t(bits))
                           : dtype == DType::UInt64  ? Scalar(bits)
                           : dtype == DType::Float64 ? Scalar(parts.real())
                                                     : Scalar(parts);
      return mark == Mark::Scalar ? Value(value) : Value(arena.keep(detail::number(value)));
    }
    case Mark::List:
    case Mark::Struct: {
      const auto size = take<std::size_t>();
      OPSMITH_CHECK(size <= rest_.size(), "the call's attribute is cut short");
      Value* items = arena.reserve<Value>(size);
      for (std::size_t i = 0; i < size; ++i) items[i] = take_value(arena, next_array, context);
      return mark == Mark::List ? Value(items, size) : Value(Value::Declared{nullptr, items});
    }
    default:
      return nullptr;
  }
}

}  // namespace opsmith::bind::xla
