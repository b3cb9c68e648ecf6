#include "jvm/jvmti/mount_events.h"

#include <array>
#include <bit>
#include <cstdarg>
#include <map>
#include <span>
#include <string>

#include "jvm/jvmti/error.h"
#include "jvm/jvmti/event_dispatcher.h"

namespace vmpulse::jvm {
namespace {

// Returns can_support_virtual_threads, the 45th bit, which has no name in headers before JDK 19.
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

EventBase::SourceSwitch ExtensionSwitch(const Vm& vm, const char* name,
                                        jvmtiExtensionEvent callback) {
  return [&vm, name, callback](bool is_on) {
    vm.Acquire(SupportOfVirtualThreads());
    const std::map<std::string, jint> events = ExtensionEvents(vm);
    const auto event = events.find(std::string("com.sun.hotspot.events.") + name);
    if (event == events.end()) {
      throw Error(Reason::kUnavailable, "this JVM does not say when virtual threads block");
    }
    Check(vm.jvmti()->SetExtensionEventCallback(event->second, callback),
          "SetExtensionEventCallback");
    SetEventMode(vm.jvmti(), static_cast<jvmtiEvent>(event->second), is_on);
  };
}

}  // namespace

template <MountEvents::ThreadEvent MountEvents::* kEvent>
void JNICALL MountEvents::Dispatch(jvmtiEnv* jvmti, ...) {
  va_list arguments;
  va_start(arguments, jvmti);
  JNIEnv* env = va_arg(arguments, JNIEnv*);
  jthread thread = va_arg(arguments, jthread);
  va_end(arguments);
  (instance->*kEvent).Dispatch(env, thread);
}

MountEvents::MountEvents(const Vm& vm)
    : mount(ExtensionSwitch(vm, "VirtualThreadMount", Dispatch<&MountEvents::mount>)),
      unmount(ExtensionSwitch(vm, "VirtualThreadUnmount", Dispatch<&MountEvents::unmount>)) {
  instance = this;
}

}  // namespace vmpulse::jvm
