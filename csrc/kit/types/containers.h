// The types that generated code builds from the rows of the type table.
#pragma once

#include "../bind/tables.h"

namespace opsmith::bind {

using Converter = Match(Parse& parse, const Type& type, PyObject* object, Value& value);
using ToPython = PyObject*(Call& call, const Type& type, const Value& value);

// In optional.cpp, sequences.cpp and choices.cpp.
Converter convert_optional;
Converter convert_sequence, convert_repeated, convert_list_or_tuple, convert_tuple;
Converter convert_choice, convert_bool_choice;
ToPython choice_to_python, bool_choice_to_python;

template <const Type& Element>
inline constexpr Type optional_of{
    .convert = convert_optional, .element = &Element, .is_optional = true};

template <const Type& Element>
inline constexpr Type sequence_of{.convert = convert_sequence, .element = &Element};

// A sequence, or one item that stands for `Size` of them.
template <const Type& Element, std::size_t Size>
inline constexpr Type repeated{.convert = convert_repeated, .element = &Element, .size = Size};

template <const Type& Element>
inline constexpr Type list_or_tuple_of{.convert = convert_list_or_tuple, .element = &Element};

template <const Type& Element, std::size_t Size>
inline constexpr Type tuple_of{.convert = convert_tuple, .element = &Element, .size = Size};

// A str that becomes its index among `names`.
constexpr Type choice_of(std::span<const std::string_view> names) {
  return {.convert = convert_choice,
          .to_python = choice_to_python,
          .size = names.size(),
          .choices = names.data()};
}

// Bit 0 of `Allowed` lets False through, and bit 1 True.
template <std::size_t Allowed>
inline constexpr Type bool_choice{
    .convert = convert_bool_choice, .to_python = bool_choice_to_python, .size = Allowed};

}  // namespace opsmith::bind
