#include "jvm/jvmti/event_dispatcher.h"

#include <cstdint>

#include "jvm/jvmti/error.h"
#include "jvm/jvmti/vm.h"

namespace vmpulse::jvm {

void SetEventMode(jvmtiEnv* jvmti, jvmtiEvent event, bool is_on) {
  Check(jvmti->SetEventNotificationMode(is_on ? JVMTI_ENABLE : JVMTI_DISABLE, event, nullptr),
        "SetEventNotificationMode");
}

void EventDispatcher::Install() {
  Check(jvmti_->SetEventCallbacks(&callbacks_, sizeof callbacks_), "SetEventCallbacks");
  is_installed_ = true;
}

// jvmtiEventCallbacks has one pointer for each event number, in the order of the numbers.
EventBase::SourceSwitch EventDispatcher::SwitchFor(const void* callback) const {
  if (is_installed_) throw Error(Reason::kJvmError, "a listener was added after the callbacks");
  const uintptr_t offset =
      reinterpret_cast<uintptr_t>(callback) - reinterpret_cast<uintptr_t>(&callbacks_);
  const auto event = static_cast<jvmtiEvent>(JVMTI_MIN_EVENT_TYPE_VAL + offset / sizeof(void*));
  return [jvmti = jvmti_, event](bool is_on) { SetEventMode(jvmti, event, is_on); };
}

}  // namespace vmpulse::jvm
