#include "jvm/probes/mount_events.h"

#include <array>
#include <bit>
#include <map>
#include <span>
#include <string>

#include "jvm/failure.h"

namespace vmpulse::jvm {
namespace {

// can_support_virtual_threads, which headers before JDK 19 have no name for: the 45th of the bits.
jvmtiCapabilities SupportOfVirtualThreads() {
  static_assert(std::endian::native == std::endian::little);
  return std::bit_cast<jvmtiCapabilities>(std::array<uint32_t, 4>{0, 1U << (44 - 32)});
}

std::map<std::string, jint> ExtensionEvents(const Vm& vm) {
  jint count = 0;
  jvmtiExtensionEventInfo* list = nullptr;
  Check(vm.jvmti()->GetExtensionEvents(&count, &list), "GetExtensionEvents");
  const auto owned_list = vm.Own(list);
  std::map<std::string, jint> indices;
  for (const jvmtiExtensionEventInfo& event : std::span(list, static_cast<size_t>(count))) {
    indices[vm.Own(event.id).get()] = event.extension_event_index;
    vm.Own(event.short_description).reset();
    const auto parameters = vm.Own(event.params);
    for (jint i = 0; i < event.param_count; ++i) vm.Own(event.params[i].name).reset();
  }
  return indices;
}

}  // namespace

void ListenToMounts(const Vm& vm, jvmtiExtensionEvent on_unmount, jvmtiExtensionEvent on_mount,
                    bool is_on) {
  vm.Acquire(SupportOfVirtualThreads());
  const std::map<std::string, jint> events = ExtensionEvents(vm);
  for (const auto& [name, callback] :
       {std::pair("Mount", on_mount), std::pair("Unmount", on_unmount)}) {
    const auto event = events.find(std::string("com.sun.hotspot.events.VirtualThread") + name);
    if (event == events.end()) {
      throw Failure(Reason::kUnavailable, "this JVM does not say when virtual threads block");
    }
    Check(vm.jvmti()->SetExtensionEventCallback(event->second, callback),
          "SetExtensionEventCallback");
    vm.Listen({static_cast<jvmtiEvent>(event->second)}, is_on);
  }
}

}  // namespace vmpulse::jvm
