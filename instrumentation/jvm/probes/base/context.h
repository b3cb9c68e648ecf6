// What the agent gives to every probe.
#ifndef VMPULSE_JVM_PROBES_BASE_CONTEXT_H_
#define VMPULSE_JVM_PROBES_BASE_CONTEXT_H_

#include <deque>
#include <map>
#include <memory>
#include <string>
#include <typeindex>

#include "jvm/hotspot/bind_events.h"
#include "jvm/hotspot/virtual_thread_use.h"
#include "jvm/jvmti/event_dispatcher.h"
#include "jvm/jvmti/mount_events.h"
#include "jvm/jvmti/native_methods.h"
#include "jvm/jvmti/vm.h"
#include "jvm/labels/label_cap.h"
#include "jvm/options/options.h"
#include "jvm/probes/base/wakeup.h"
#include "jvm/stacks/places.h"
#include "jvm/stacks/stack_walks.h"

namespace vmpulse::jvm {

// The methods that create something are for probes' constructors.
class Context {
 public:
  explicit Context(JavaVM* java_vm) : vm(java_vm) {}

  // Returns whether the agent may rely on how this JDK works inside.
  [[nodiscard]] bool IsJdkKnown() const { return vm.version() <= options.newest_jdk; }

  // Returns a new cap that follows the option max_series. The agent tells it of each poll's end.
  LabelCap& NewCap(const Admission& admission) {
    return caps.emplace_back(options.max_series, admission);
  }

  // Returns the one object of a type that several probes share. The first call constructs it, with
  // this context as the argument.
  template <typename T>
  T& Shared() {
    std::shared_ptr<void>& object = shared_[typeid(T)];
    if (!object) object = std::make_shared<T>(*this);
    return *static_cast<T*>(object.get());
  }

  Vm vm;
  EventDispatcher events{vm.jvmti()};
  MountEvents mounts{vm};
  NativeMethods methods{vm};
  BindEvents binds{vm, events, methods};
  VirtualThreadUse virtual_threads{vm, events};
  StackWalks walks{vm};
  Places places;
  Wakeup wakeup;    // Wakes the poller.
  Options options;  // Listeners must not read these, because an attach may be changing them.
  std::deque<LabelCap> caps;
  std::string segment_folder;  // It is empty for the default folder.

 private:
  std::map<std::type_index, std::shared_ptr<void>> shared_;
};

}  // namespace vmpulse::jvm

#endif  // VMPULSE_JVM_PROBES_BASE_CONTEXT_H_
