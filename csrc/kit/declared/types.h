// The types that generated code makes of a library's enums, structs and classes.
#pragma once

#include "../types/containers.h"

namespace opsmith::bind {

// In enums.cpp, structs.cpp and instance.cpp.
Converter convert_enum, convert_struct, convert_instance;
ToPython enum_to_python, struct_to_python, instance_to_python, nullable_to_python;

constexpr Type enum_of(Definition& definition, std::span<const std::string_view> words) {
  return {.convert = convert_enum,
          .to_python = enum_to_python,
          .size = words.size(),
          .choices = words.data(),
          .definition = &definition};
}

constexpr Type struct_of(Definition& definition) {
  return {.convert = convert_struct, .to_python = struct_to_python, .definition = &definition};
}

constexpr Type instance_of(const Class& declared) {
  return {.convert = convert_instance, .to_python = instance_to_python, .declared = &declared};
}

// For a result that may be a null pointer.
template <const Type& Element>
inline constexpr Type nullable{.to_python = nullable_to_python, .element = &Element};

// Generated code defines it, in a library with structs.
extern const std::span<Definition* const> declared_structs;

}  // namespace opsmith::bind
