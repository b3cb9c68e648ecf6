#include "summary/facts.h"

#include <fmt/format.h>

#include <optional>

namespace vmpulse::summary {
namespace {

// Returns how long ago the agent last polled, if it has missed two polls.
std::optional<double> Silence(const VmView& view, double now) {
  constexpr double kSlack = 3;
  const auto last_poll = view.Sum({&vocabulary::vmpulse_agent_last_poll_timestamp_seconds});
  const auto interval = view.Sum({&vocabulary::vmpulse_agent_poll_interval_seconds});
  if (!last_poll || !interval || now - *last_poll < 2 * *interval + kSlack) return std::nullopt;
  return now - *last_poll;
}

Health HealthOf(const Vm& vm, bool is_silent) {
  if (vm.liveness == Liveness::kDead) {
    if (!vm.clean_exit) return Health::kDown;
    return *vm.clean_exit ? Health::kExited : Health::kCrashed;
  }
  if (vm.is_stopped) return Health::kStopped;
  if (is_silent) return Health::kHung;
  return vm.liveness == Liveness::kAlive ? Health::kUp : Health::kUnknown;
}

std::string HowToAttach(const Vm& vm) {
  if (!vm.visible_pid)
    return "To see the code at fault, start it with the agent: -agentpath:libvmpulse_jvm.so";
  return fmt::format("To see the code at fault, load the agent: vmpulse attach {}",
                     *vm.visible_pid);
}

}  // namespace

Summary FactsOf(const VmView& view, double now) {
  const Vm& vm = view.entry->vm;
  const std::optional<double> silence = Silence(view, now);
  Summary summary{.key = view.Key(),
                  .name = vm.name,
                  .pid = vm.pid,
                  .container_id = vm.container_id,
                  .health = HealthOf(vm, silence.has_value()),
                  .uptime = vm.UptimeAt(now),
                  .has_agent = vm.HasAgent()};
  if (summary.IsDead()) {
    summary.notes.emplace_back("It has ended. These are its last values and its totals.");
    return summary;
  }
  if (summary.health == Health::kStopped) {
    summary.notes.emplace_back("A signal or a debugger has stopped it, so its values stand still.");
  } else if (silence) {
    summary.notes.push_back(fmt::format(
        "Its agent has not polled for {}, so its values may be old.", SpellDuration(*silence)));
  }
  summary.lacks_agent = vm.is_jvm && !summary.has_agent;
  if (summary.lacks_agent) summary.notes.push_back(HowToAttach(vm));
  if (!Warnings(*view.entry).empty()) {
    summary.notes.emplace_back("Some numbers are estimated or missing. `vmpulse list` says why.");
  }
  return summary;
}

}  // namespace vmpulse::summary
