// The converter of each row of the type table, in opsmith_gen/typetable.py.
#pragma once

#include "tables.h"

namespace opsmith::bind {

using Converter = Match(Call& call, const Type& type, PyObject* object, Value& value);

extern const Type tensor_type, operand_type, bool_type, int_type, float_type, scalar_type, str_type,
    none_type, size_type, device_type, dtype_type, layout_type, memory_format_type, generator_type,
    ndarray_type, dlpack_type, nested_type, object_type, hook_type;

// These are in the folder `optional`.
extern const Type data_type, buffer_type, index_type;

Converter convert_optional, convert_sequence, convert_repeated_int, convert_list_or_tuple,
    convert_tuple, convert_choice, convert_bool_choice;

template <const Type& Element>
inline constexpr Type optional_of{convert_optional, &Element};

template <const Type& Element>
inline constexpr Type sequence_of{convert_sequence, &Element};

template <std::size_t Size>
inline constexpr Type repeated_int{convert_repeated_int, &int_type, Size};

template <const Type& Element>
inline constexpr Type list_or_tuple_of{convert_list_or_tuple, &Element};

template <const Type& Element, std::size_t Size>
inline constexpr Type tuple_of{convert_tuple, &Element, Size};

// A str that becomes its index among `names`.
constexpr Type choice_of(std::span<const std::string_view> names) {
  return {convert_choice, nullptr, names.size(), names.data()};
}

// Bit 0 of `Allowed` lets False through, and bit 1 True.
template <std::size_t Allowed>
inline constexpr Type bool_choice{convert_bool_choice, nullptr, Allowed};

// Converts each item, and gives the worst match.
Match convert_items(Call& call, const Type& element, std::span<PyObject* const> items,
                    Value& value);

// Converts a number of Python or NumPy.
Match convert_number(Call& call, PyObject* object, Scalar& number);

// Whether the object is a collections.abc.Sequence.
bool is_sequence(PyObject* object);

}  // namespace opsmith::bind
