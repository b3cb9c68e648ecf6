// An event with any number of listeners, each of which is switched on and off by itself.
#ifndef VMPULSE_JVM_JVMTI_EVENT_H_
#define VMPULSE_JVM_JVMTI_EVENT_H_

#include <atomic>
#include <functional>
#include <memory>
#include <utility>
#include <vector>

#include "jvm/jvmti/agent_work.h"

namespace vmpulse::jvm {

// What events have in common, whatever their arguments. An event's source is on exactly while at
// least one of its listeners is enabled.
class EventBase {
 public:
  // Switches the source of the event on or off. It may throw Error.
  using SourceSwitch = std::function<void(bool is_on)>;

  explicit EventBase(SourceSwitch source_switch) : source_switch_(std::move(source_switch)) {}
  virtual ~EventBase() = default;
  EventBase(const EventBase&) = delete;
  EventBase& operator=(const EventBase&) = delete;

 private:
  friend class Listener;

  SourceSwitch source_switch_;
  int enabled_listeners_ = 0;
};

// One function's subscription to an event. It starts disabled, and lives as long as the event.
class Listener {
 public:
  explicit Listener(EventBase& event) : event_(event) {}

  // Only one thread at a time may switch the listeners of an event. If the source throws, the
  // listener is left disabled. A call that is under way may still run after it has been disabled.
  void SetEnabled(bool is_enabled);

  [[nodiscard]] bool is_enabled() const { return is_enabled_; }

 private:
  EventBase& event_;
  std::atomic<bool> is_enabled_ = false;
};

template <typename... Arguments>
class Event : public EventBase {
 public:
  using Function = std::function<void(Arguments...)>;
  using EventBase::EventBase;

  // Only one thread at a time may add listeners, but others may be dispatching meanwhile.
  Listener& AddListener(Function function) {
    std::atomic<Node*>& link = nodes_.empty() ? first_ : nodes_.back()->next;
    Node& node = *nodes_.emplace_back(std::make_unique<Node>(*this, std::move(function)));
    link = &node;
    return node.listener;
  }

  // Calls the enabled listeners, in the order in which they were added. An error in one does not
  // affect the others. This takes no lock, allocates nothing and does not call the JVM, so it is
  // safe while the collector has stopped all threads.
  void Dispatch(Arguments... arguments) const {
    for (const Node* node = first_; node != nullptr; node = node->next) {
      if (node->listener.is_enabled()) IgnoreErrors([&] { node->function(arguments...); });
    }
  }

 private:
  struct Node {
    Node(EventBase& event, Function body) : listener(event), function(std::move(body)) {}

    Listener listener;
    const Function function;
    std::atomic<Node*> next = nullptr;
  };

  std::atomic<Node*> first_ = nullptr;
  std::vector<std::unique_ptr<Node>> nodes_;  // Owns the list. Dispatch does not read it.
};

}  // namespace vmpulse::jvm

#endif  // VMPULSE_JVM_JVMTI_EVENT_H_
