// Tests of the guards and events, over a back end that has four devices and only keeps count.
#include <opsmith/device.h>

#include <cstdio>
#include <cstdlib>
#include <functional>
#include <map>
#include <thread>

using namespace opsmith;

#define EXPECT(condition) \
  ((condition) ? void() : (std::printf("line %d: %s\n", __LINE__, #condition), std::exit(1)))

namespace {

constexpr int kDevices = 4;

template <DeviceType Type>
class TestImpl final : public DeviceGuardImplInterface {
 public:
  static inline thread_local std::int8_t current = 0;
  static inline thread_local void* streams[kDevices] = {};
  static inline thread_local int calls = 0, live_events = 0;
  static inline std::vector<std::pair<void*, int>> waits;  // With the current device.

  constexpr explicit TestImpl(DeviceType = Type) {}

  DeviceType type() const override { return Type; }
  int device_count() const override { return kDevices; }
  Device get_device() const override { return ++calls, Device{Type, current}; }
  void set_device(Device device) const override {
    OPSMITH_CHECK(device.type == Type && device.index < kDevices, "no such device");
    current = device.index;
  }
  void restore_device(Device device) const noexcept override { current = device.index; }
  Stream get_stream(Device device) const noexcept override {
    return Stream(device, streams[device.index]);
  }
  void set_stream(Stream stream) const noexcept override {
    streams[stream.device().index] = stream.handle();
  }
  Stream create_stream() const override { return Stream(get_device(), this_handle()); }
  bool query_stream(Stream) const override { return true; }
  void synchronize_stream(Stream) const override {}
  void synchronize_device() const override {}
  void* create_event(bool) const override { return ++live_events, this_handle(); }
  void destroy_event(void*) const noexcept override { --live_events; }
  void record_event(void*, Stream stream) const override {
    EXPECT(current == stream.device().index);
  }
  void wait_for_event(void*, Stream stream) const override {
    waits.emplace_back(stream.handle(), current);
  }
  bool query_event(void*) const override { return false; }
  void synchronize_event(void*) const override {}
  double elapsed_milliseconds(void*, void*) const override { return 0; }

 private:
  void* this_handle() const { return const_cast<TestImpl*>(this); }
};

using A = TestImpl<DeviceType::PrivateUse1>;
using B = TestImpl<DeviceType::CUDA>;
constexpr A a_impl;
constexpr B b_impl;

Device a(int index) { return {DeviceType::PrivateUse1, static_cast<std::int8_t>(index)}; }
Device b(int index) { return {DeviceType::CUDA, static_cast<std::int8_t>(index)}; }
void* handle(std::uintptr_t number) { return reinterpret_cast<void*>(number); }
Stream on(Device device, std::uintptr_t number) { return Stream(device, handle(number)); }

bool is_untouched() {
  for (int i = 0; i < kDevices; ++i) {
    if (A::streams[i] || B::streams[i]) return false;
  }
  return A::current == 0 && B::current == 0;
}

bool raises(const std::function<void()>& function) {
  try {
    function();
  } catch (const Error&) {
    return true;
  }
  return false;
}

template <class... Guards>
constexpr bool kStayPut =
    ((!std::is_copy_constructible_v<Guards> && !std::is_move_constructible_v<Guards> &&
      !std::is_copy_assignable_v<Guards> && !std::is_move_assignable_v<Guards>) &&
     ...);
static_assert(kStayPut<DeviceGuard, StreamGuard, OptionalDeviceGuard, OptionalStreamGuard,
                       InlineMultiStreamGuard<A>>);

template <class Impl>
void nesting() {
  const InlineDeviceGuard<Impl> outer(a(1));
  {
    const InlineStreamGuard<Impl> middle(on(a(2), 7));
    {
      const InlineStreamGuard<Impl> same_device(on(a(2), 8));
      const InlineDeviceGuard<Impl> inner(a(3));
      EXPECT(A::current == 3 && A::streams[2] == handle(8) && !A::streams[3]);
      EXPECT(same_device.original_stream() == on(a(2), 7) && inner.original_device() == a(2));
    }
    EXPECT(A::current == 2 && A::streams[2] == handle(7));
    EXPECT(middle.original_stream() == on(a(1), 0) && middle.current_stream() == on(a(2), 7));
  }
  EXPECT(A::current == 1 && !A::streams[2]);
  const InlineDeviceGuard<Impl> without_index(a(-1));
  EXPECT(without_index.current_device() == a(1));
  // What changed the device behind its back is undone too.
  A::current = 3;
}

template <class Impl>
void exceptions() {
  EXPECT(raises([] {
    const InlineStreamGuard<Impl> guard(on(a(2), 7));
    OPSMITH_RAISE(Runtime, "leave");
  }));
  EXPECT(raises([] { const InlineStreamGuard<Impl> guard(on(a(9), 7)); }));
  EXPECT(is_untouched());
  InlineStreamGuard<Impl> guard(on(a(2), 7));
  EXPECT(raises([&] { guard.reset_stream(on(a(9), 8)); }));
  EXPECT(is_untouched());
}

template <class Impl>
void resets() {
  InlineDeviceGuard<Impl> device(a(1));
  device.reset_device(a(2));
  EXPECT(A::current == 2 && device.original_device() == a(0));
  device.reset_device(a(-1));
  EXPECT(A::current == 0);
  InlineStreamGuard<Impl> stream(on(a(1), 7));
  stream.reset_stream(on(a(1), 8));
  stream.reset_stream(on(a(3), 9));
  EXPECT(A::current == 3 && !A::streams[1] && A::streams[3] == handle(9));
}

void resets_across_types() {
  StreamGuard stream(on(a(1), 7));
  stream.reset_stream(on(b(2), 8));
  EXPECT(A::current == 0 && !A::streams[1] && B::current == 2 && B::streams[2] == handle(8));
  DeviceGuard device(b(3));
  EXPECT(raises([&] { device.set_device(a(1)); }));
  device.reset_device(Device());
  EXPECT(B::current == 2 && device.current_device() == Device());
}

template <class Impl>
void optionals() {
  const int calls = A::calls;
  InlineOptionalDeviceGuard<Impl> device;
  InlineOptionalStreamGuard<Impl> stream(std::nullopt);
  EXPECT(A::calls == calls && !device.original_device() && !stream.current_stream());
  device.reset_device(a(1));
  stream.reset_stream(on(a(2), 7));
  EXPECT(A::current == 2 && device.current_device() == a(1) &&
         stream.current_stream() == on(a(2), 7));
  stream.reset();
  EXPECT(A::current == 1 && !A::streams[2] && !stream.original_stream());
}

void several_streams() {
  const Stream streams[] = {on(a(1), 7), on(a(3), 8), on(a(1), 9)};
  const InlineMultiStreamGuard<A> guard(streams);
  EXPECT(A::current == 0 && A::streams[1] == handle(9) && A::streams[3] == handle(8));
}

void threads() {
  const StreamGuard guard(on(a(1), 7));
  std::vector<std::thread> others;
  for (int index = 0; index < kDevices; ++index) {
    others.emplace_back([index] {
      for (int round = 0; round < 1000; ++round) {
        EXPECT(is_untouched());
        const StreamGuard own(on(a(index), 10 + index));
        std::this_thread::yield();
        EXPECT(A::current == index && A::streams[index] == handle(10 + index));
      }
    });
  }
  for (std::thread& other : others) other.join();
  EXPECT(A::current == 1 && A::streams[1] == handle(7));
}

void events() {
  {
    Event event;
    event.block(on(a(2), 8));
    EXPECT(event.query() && A::waits.empty() && A::live_events == 0);
    event.record(on(a(1), 7));
    event.record(on(a(1), 6));
    event.block(on(a(2), 8));
    EXPECT(!event.query() && A::live_events == 1 && A::waits.back() == std::pair(handle(8), 2));
    EXPECT(raises([&] { event.record(on(a(2), 8)); }) && raises([&] { event.block(on(b(1), 8)); }));
  }
  EXPECT(A::live_events == 0);
}

}  // namespace

int main(int, char** arguments) {
  EXPECT(raises([] { const DeviceGuard guard(a(0)); }));
  register_guard_impl(a_impl);
  register_guard_impl(b_impl);
  const std::map<std::string, std::vector<void (*)()>> tests = {
      {"nesting", {nesting<A>, nesting<VirtualGuardImpl>}},
      {"exceptions", {exceptions<A>, exceptions<VirtualGuardImpl>}},
      {"resets", {resets<A>, resets<VirtualGuardImpl>, resets_across_types}},
      {"optionals", {optionals<A>, optionals<VirtualGuardImpl>}},
      {"several_streams", {several_streams}},
      {"threads", {threads}},
      {"events", {events}},
  };
  for (const auto test : tests.at(arguments[1])) {
    test();
    EXPECT(is_untouched());
  }
  std::puts("passed");
}
