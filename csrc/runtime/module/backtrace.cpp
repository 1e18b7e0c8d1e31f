// Names the frames of the C++ stack. The runtime's symbols are hidden, which dladdr cannot see, so
// they are read from each file's own symbol table.
#include "backtrace.h"

#include <cxxabi.h>
#include <dlfcn.h>
#include <execinfo.h>
#include <opsmith/pybind11.h>

#include <algorithm>
#include <cstdlib>
#include <fstream>
#include <map>
#include <mutex>
#include <vector>

#include "base/fork_safe_mutex.h"

#ifdef __ELF__
#include <elf.h>
#endif

namespace opsmith {
namespace {

constexpr std::int64_t kMostFrames = 1024;

struct Symbol {
  std::uintptr_t end;
  std::string name;
};

// By the function's offset from where the file is loaded.
using Symbols = std::map<std::uintptr_t, Symbol>;

template <class T>
std::vector<T> read_items(std::ifstream& file, std::size_t offset, std::size_t bytes) {
  std::vector<T> items(bytes / sizeof(T));
  file.seekg(offset).read(reinterpret_cast<char*>(items.data()), items.size() * sizeof(T));
  return file ? items : std::vector<T>();
}

Symbols read_symbols([[maybe_unused]] const char* path) {
  Symbols symbols;
#ifdef __ELF__
  std::ifstream file(path, std::ios::binary);
  const auto header = read_items<Elf64_Ehdr>(file, 0, sizeof(Elf64_Ehdr));
  if (header.empty() || !std::equal(ELFMAG, &ELFMAG[SELFMAG], header[0].e_ident) ||
      header[0].e_type != ET_DYN)
    return symbols;
  const auto sections =
      read_items<Elf64_Shdr>(file, header[0].e_shoff, header[0].e_shnum * sizeof(Elf64_Shdr));
  for (const Elf64_Shdr& section : sections) {
    if (section.sh_type != SHT_SYMTAB || section.sh_link >= sections.size()) continue;
    auto names = read_items<char>(file, sections[section.sh_link].sh_offset,
                                  sections[section.sh_link].sh_size);
    names.push_back('\0');
    for (const Elf64_Sym& symbol :
         read_items<Elf64_Sym>(file, section.sh_offset, section.sh_size)) {
      if (ELF64_ST_TYPE(symbol.st_info) != STT_FUNC || symbol.st_size == 0 ||
          symbol.st_name >= names.size())
        continue;
      symbols[symbol.st_value] = {symbol.st_value + symbol.st_size, &names[symbol.st_name]};
    }
  }
#endif
  return symbols;
}

std::string name_at(const char* address, const Dl_info& file) {
  if (file.dli_sname) return file.dli_sname;
  static auto& files = *new std::map<std::string, Symbols>;
  const std::lock_guard lock(fork_safe_mutex<Symbol>());
  if (!files.contains(file.dli_fname)) files[file.dli_fname] = read_symbols(file.dli_fname);
  const Symbols& symbols = files[file.dli_fname];
  const auto offset =
      static_cast<std::uintptr_t>(address - static_cast<const char*>(file.dli_fbase));
  auto after = symbols.upper_bound(offset);
  return after != symbols.begin() && offset < (--after)->second.end ? after->second.name
                                                                    : "<unknown>";
}

std::string demangled(const std::string& name) {
  char* text = name.starts_with("_Z") ? abi::__cxa_demangle(name.c_str(), nullptr, nullptr, nullptr)
                                      : nullptr;
  const std::string result = text ? text : name;
  std::free(text);
  return result;
}

}  // namespace

[[gnu::noinline]] std::string describe_frames(std::int64_t skipped, std::int64_t most) {
  OPSMITH_CHECK(skipped >= 0 && most >= 0, "the numbers of frames cannot be negative");
  void* frames[kMostFrames];
  const std::int64_t count = backtrace(frames, kMostFrames) - 1;
  std::string text;
  for (std::int64_t i = 0; i < std::min(most, count - skipped); ++i) {
    // A return address may already lie in the next function.
    const char* address = static_cast<const char*>(frames[1 + skipped + i]) - 1;
    Dl_info file;
    const bool is_known = dladdr(address, &file) && file.dli_fname;
    text += detail::join({"frame #", i, ": ",
                          is_known ? demangled(name_at(address, file)) : "<unknown>", " in ",
                          is_known ? file.dli_fname : "?", "\n"});
  }
  return text;
}

}  // namespace opsmith

OPSMITH_PYBIND11(module) { module.def("_cpp_backtrace", opsmith::describe_frames); }
