"""The generator writes a library's enums, structs and constants in place of this file."""
