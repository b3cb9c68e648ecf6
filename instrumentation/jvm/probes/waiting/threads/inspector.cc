#include "jvm/probes/waiting/threads/inspector.h"

#include <algorithm>

namespace vmpulse::jvm {

void Inspector::Prepare() {
  can_get_monitor_ =
      vm_.version() >= 21 && vm_.TryAcquire({.can_get_current_contended_monitor = 1});
}

Stack Inspector::StackOf(Java& java, jthread thread) {
  if (!threads.Read(java, thread).is_unmounted)
    return std::move(walks_.Of(java, {&thread, 1}).front());
  return walks_.OfUnmounted(java, thread);
}

std::vector<Stack> Inspector::StacksOf(Java& java, const std::vector<jthread>& all) {
  if (!use_.is_in_use() || !threads.is_started()) return walks_.Of(java, all);
  std::vector<Stack> stacks;
  stacks.reserve(all.size());
  for (jthread thread : all) stacks.push_back(StackOf(java, thread));
  return stacks;
}

std::optional<AwaitedMonitor> Inspector::MonitorOf(Java& java, jthread thread) {
  if (use_.IsVirtual(java.env(), thread)) return std::nullopt;
  return bean.MonitorOf(java, threads.Id(java.env(), thread));
}

std::optional<std::string> Inspector::ClassOfLock(Java& java, jthread thread,
                                                  const ThreadState& state) {
  if (state.blocker != nullptr) return vm_.SignatureOf(java.env(), state.blocker).get();
  if (!state.wait || !IsOnMonitor(*state.wait)) return std::nullopt;
  // From JDK 23, JVMTI does not tell the monitor of Object.wait.
  if (can_get_monitor_ && (state.wait == WaitKind::kMonitor || vm_.version() < 23)) {
    jobject object = nullptr;
    vm_.jvmti()->GetCurrentContendedMonitor(thread, &object);
    if (object == nullptr) return std::nullopt;
    return vm_.SignatureOf(java.env(), object).get();
  }
  std::optional<AwaitedMonitor> monitor = MonitorOf(java, thread);
  if (!monitor || monitor->is_blocked != (state.wait == WaitKind::kMonitor)) return std::nullopt;
  return std::move(monitor->class_name);
}

ThreadsById::ThreadsById(Java& java, ThreadReader& reader) : java_(java), reader_(reader) {
  for (jthread thread : reader.PlatformThreads(java)) {
    threads_.emplace_back(reader.Id(java.env(), thread), thread);
  }
  std::ranges::sort(threads_, {}, &std::pair<jlong, jthread>::first);
}

jthread ThreadsById::Find(jlong id) const {
  const auto found = std::ranges::lower_bound(threads_, id, {}, &std::pair<jlong, jthread>::first);
  if (found == threads_.end() || found->first != id) return nullptr;
  return reader_.Mounted(java_, found->second);
}

}  // namespace vmpulse::jvm
