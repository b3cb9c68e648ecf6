// Passes each JVMTI event to any number of listeners. JVMTI itself takes one callback per event.
#ifndef VMPULSE_JVM_JVMTI_EVENT_DISPATCHER_H_
#define VMPULSE_JVM_JVMTI_EVENT_DISPATCHER_H_

#include <jvmti.h>

#include <memory>
#include <utility>
#include <vector>

#include "jvm/jvmti/event.h"

namespace vmpulse::jvm {

// Tells the JVM to send an event or to stop sending it. Throws Error.
void SetEventMode(jvmtiEnv* jvmti, jvmtiEvent event, bool is_on);

// Only one dispatcher may exist at a time, because a JVMTI callback has no argument for its state.
// Only one thread at a time may call its methods.
class EventDispatcher {
 public:
  explicit EventDispatcher(jvmtiEnv* jvmti) : jvmti_(jvmti) {}

  // The event is named by its callback, such as &jvmtiEventCallbacks::ThreadStart. The function
  // takes that callback's arguments without the first, the jvmtiEnv*. Listeners share any output
  // arguments. An event's first listener must be added before Install, or this throws Error.
  template <auto kCallback, typename Function>
  Listener& AddListener(Function function) {
    return EventOf<kCallback>(callbacks_.*kCallback).AddListener(std::move(function));
  }

  // Gives the callbacks to the JVM. It is called once, because HotSpot replaces them without a
  // lock. Throws Error.
  void Install();

 private:
  template <auto kCallback, typename... Arguments>
  Event<Arguments...>& EventOf(void (*&callback)(jvmtiEnv*, Arguments...)) {
    static constinit Event<Arguments...>* event = nullptr;
    if (callback == nullptr) {
      auto created =
          std::make_unique<Event<Arguments...>>(SwitchFor(static_cast<const void*>(&callback)));
      event = created.get();
      events_.push_back(std::move(created));
      callback = [](jvmtiEnv*, Arguments... arguments) { event->Dispatch(arguments...); };
    }
    return *event;  // NOLINT(clang-analyzer-core.uninitialized.UndefReturn): set with the callback
  }

  // Takes the address of a member of callbacks_.
  EventBase::SourceSwitch SwitchFor(const void* callback) const;

  jvmtiEnv* jvmti_;
  jvmtiEventCallbacks callbacks_{};
  std::vector<std::unique_ptr<EventBase>> events_;
  bool is_installed_ = false;
};

}  // namespace vmpulse::jvm

#endif  // VMPULSE_JVM_JVMTI_EVENT_DISPATCHER_H_
