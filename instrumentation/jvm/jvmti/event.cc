#include "jvm/jvmti/event.h"

namespace vmpulse::jvm {

// A listener is enabled before its source, so that it gets the very first event.
void Listener::SetEnabled(bool is_enabled) {
  if (is_enabled_.exchange(is_enabled) == is_enabled) return;
  if (!is_enabled) {
    if (--event_.enabled_listeners_ == 0) event_.source_switch_(false);
    return;
  }
  try {
    if (event_.enabled_listeners_ == 0) event_.source_switch_(true);
  } catch (const std::exception&) {
    is_enabled_ = false;
    throw;
  }
  ++event_.enabled_listeners_;
}

}  // namespace vmpulse::jvm
