#pragma once

#include <dlfcn.h>

#include <string>

namespace opsmith {

// The path of a file that is installed beside the native module.
inline std::string beside_module(const char* name) {
  Dl_info module;
  dladdr(reinterpret_cast<void*>(&beside_module), &module);
  const std::string own = module.dli_fname;
  return own.substr(0, own.rfind('/') + 1) + name;
}

}  // namespace opsmith
