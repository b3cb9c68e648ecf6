#include "jvm/probes/base/virtual_thread_guard.h"

#include <utility>

#include "jvm/jvmti/error.h"

namespace vmpulse::jvm {

VirtualThreadGuard::VirtualThreadGuard(Context& context, const Limitation& limitation,
                                       std::function<void()> switch_off)
    : context_(context), limitation_(limitation) {
  context.virtual_threads.OnFirstUse([this, switch_off = std::move(switch_off)] {
    if (!MustStop()) return;
    switch_off();
    context_.wakeup.Notify();
  });
}

void VirtualThreadGuard::Start(Java& java) {
  is_needed_ = context_.vm.version() < 25 && !context_.options.has_exact_virtual_threads;
  context_.virtual_threads.Watch(java);
  Check(java);
}

void VirtualThreadGuard::Check(Java& java) {
  context_.virtual_threads.Refresh(java.env());
  const bool must_stop = MustStop();
  limitation_.Set(must_stop);
  if (must_stop) throw Postponed::ByChoice("it would keep virtual threads alive");
}

}  // namespace vmpulse::jvm
