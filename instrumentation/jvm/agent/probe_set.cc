#include "jvm/agent/probe_set.h"

#include <algorithm>

#include "format/vocabulary.h"
#include "jvm/probes/base/polled_values.h"

namespace vmpulse::jvm {

ProbeSet::ProbeSet(Context& context) : context_(context) {
#define VMPULSE_PROBE(name, mode, factory, help) \
  entries_.push_back({probe::name, factory(context)});
#include "format/agent_probes.def"
#undef VMPULSE_PROBE
}

bool ProbeSet::IsRunning(const ProbeSpec& spec) const {
  return std::ranges::any_of(entries_, [&spec](const Entry& entry) {
    return entry.is_running && entry.spec.name == std::string_view(spec.name);
  });
}

void ProbeSet::Prepare(Messages& messages) {
  for (const Entry& entry : entries_) {
    if (context_.options.mode(entry.spec) == ProbeMode::kOff) continue;
    try {
      entry.probe->Prepare();
    } catch (const std::exception& error) {
      context_.options.set_mode(entry.spec, ProbeMode::kOff);
      messages.AddError(entry.spec, "not started", error);
    }
  }
}

void ProbeSet::Apply(JNIEnv* env, Messages& messages) {
  for (Entry& entry : entries_) {
    Apply(entry, env, messages);
    entry.due = {};
    PolledValues().Put(vocabulary::vmpulse_agent_probe_enabled, entry.is_running ? 1 : 0,
                       {entry.spec.name});
  }
}

void ProbeSet::Apply(Entry& entry, JNIEnv* env, Messages& messages) {
  const bool is_wanted = context_.options.mode(entry.spec) != ProbeMode::kOff;
  try {
    Java java(context_.vm, env);
    if (is_wanted) {
      entry.is_running = entry.probe->Start(java);
    } else if (std::exchange(entry.is_running, false)) {
      entry.probe->Stop(java);
    }
  } catch (const std::exception& error) {
    messages.AddError(entry.spec, is_wanted ? "not started" : "not stopped cleanly", error);
    // A later attach tries the probe again only if it asks for it.
    context_.options.set_mode(entry.spec, ProbeMode::kOff);
    if (std::exchange(entry.is_running, false)) {
      IgnoreErrors([&] {
        Java java(context_.vm, env);
        entry.probe->Stop(java);
      });
    }
  }
}

Clock::time_point ProbeSet::Poll(JNIEnv* env, bool is_last) {
  const Clock::time_point now = Clock::now();
  Clock::time_point next = Clock::time_point::max();
  for (Entry& entry : entries_) {
    const auto period = entry.is_running ? entry.probe->Period() : std::nullopt;
    if (!period) continue;
    if (is_last || entry.due <= now || entry.probe->WantsEarlyPoll()) Poll(entry, env, is_last);
    if (entry.due <= now) entry.due = now + *period;
    if (entry.probe->WantsEarlyPoll()) context_.wakeup.Notify();
    next = std::min(next, entry.due);
  }
  return next;
}

void ProbeSet::Poll(Entry& entry, JNIEnv* env, bool is_last) {
  try {
    Java java(context_.vm, env);
    is_last ? entry.probe->PollAtExit(java) : entry.probe->Poll(java);
  } catch (const std::exception& error) {
    Messages messages;
    messages.AddError(entry.spec, "missed a poll", error);
    if (!std::exchange(entry.has_printed_error, true)) messages.Print();
  }
}

void ProbeSet::Describe(Messages& messages) const {
  messages.AddNote("on: " + Names(true));
  messages.AddNote("off: " + Names(false));
  for (const Entry& entry : entries_) {
    if (entry.is_running) entry.probe->Describe(messages);
  }
}

std::string ProbeSet::Names(bool running) const {
  std::string names;
  for (const Entry& entry : entries_) {
    if (entry.is_running == running)
      names.append(names.empty() ? "" : ", ").append(entry.spec.name);
  }
  return names.empty() ? "none" : names;
}

}  // namespace vmpulse::jvm
