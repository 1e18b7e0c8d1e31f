#include "threads.h"

#include "../../core/threads.h"
#include "api.h"

namespace opsmith::bind {
namespace {

// Two functions of torch's stable C interface. Each gives 0 for success.
struct Functions {
  std::int32_t (*count)(std::uint32_t* count) = nullptr;
  std::int32_t (*loop)(std::int64_t begin, std::int64_t end, std::int64_t grain,
                       void (*body)(std::int64_t begin, std::int64_t end, void* context),
                       void* context) = nullptr;
};

Imported ctypes_module("ctypes");
Kept<Functions> functions;

// In the child of a fork, GNU's OpenMP waits for ever for threads that the parent had.
bool is_forked = false;
[[maybe_unused]] const bool sees_forks = detail::on_fork([] { is_forked = true; });

// torch has imported ctypes. A search from its extension reaches the libraries that it needs.
[[gnu::cold]] Functions* find_functions() {
  const Object ctypes = Object::borrow(ctypes_module.get());
#ifdef _WIN32
  const Object file(PyUnicode_FromString("torch_cpu.dll"));
#else
  const Object file = attribute(attribute(torch().module, "_C").get(), "__file__");
#endif
  const Object shared = invoke(attribute(ctypes.get(), "CDLL").get(), {file.get()});
  const auto find = [&]<class Pointer>(const char* name, Pointer& pointer) {
    if (!PyObject_HasAttrString(shared.get(), name)) return;
    const Object address =
        invoke(attribute(ctypes.get(), "cast").get(),
               {attribute(shared.get(), name).get(), attribute(ctypes.get(), "c_void_p").get()});
    pointer = reinterpret_cast<Pointer>(PyLong_AsVoidPtr(attribute(address.get(), "value").get()));
  };
  Functions found;
  find("torch_get_num_threads", found.count), find("torch_parallel_for", found.loop);
  return new Functions(found);
}

long count_threads() {
  std::uint32_t count = 0;
  return is_forked || functions.peek()->count(&count) != 0 ? 0 : long(count);
}

bool run_on_threads(long wanted, long, detail::Work* work, void* job) {
  std::pair both(work, job);
  const auto body = [](std::int64_t begin, std::int64_t, void* context) {
    const auto [work, job] = *static_cast<decltype(both)*>(context);
    work(job, long(begin));
  };
  return functions.peek()->loop(0, wanted, 1, body, &both) == 0;
}

}  // namespace

const detail::LentThreads* torch_threads() {
  static constexpr detail::LentThreads kThreads{count_threads, run_on_threads};
  const Functions* found = functions.peek();
  if (!found && torch_tensor_class.find()) found = functions.get(find_functions);
  return found && found->count && found->loop ? &kThreads : nullptr;
}

}  // namespace opsmith::bind
