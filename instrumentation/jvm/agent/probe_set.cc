#include "jvm/agent/probe_set.h"

#include <algorithm>
#include <utility>

#include "format/vocabulary.h"
#include "jvm/hotspot/free_memory.h"
#include "jvm/probes/base/polled_values.h"

namespace vmpulse::jvm {

ProbeSet::ProbeSet(Context& context) : context_(context) {
#define VMPULSE_PROBE(name, mode, uses, factory, help) \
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

void ProbeSet::Apply(JNIEnv* env, bool is_start_up, Messages& messages) {
  context_.walks.set_budget(context_.options.stack_budget);
  for (Entry& entry : entries_) {
    const ProbeMode mode = context_.options.mode(entry.spec);
    const bool was_postponed = std::exchange(entry.is_postponed, false);
    if (mode == ProbeMode::kOff) {
      Stop(entry, env, messages);
    } else if (const auto cause = Start(entry, env, is_start_up, messages)) {
      if (!cause->is_error() || (was_postponed && mode == ProbeMode::kAuto)) {
        messages.AddNote(std::string(entry.spec.name) + ": " + cause->what());
      } else {
        messages.AddError(entry.spec, "not started", *cause);
      }
    }
  }
}

void ProbeSet::StartPostponed(JNIEnv* env) {
  Messages messages;
  for (Entry& entry : entries_) {
    if (std::exchange(entry.is_postponed, false)) Start(entry, env, false, messages);
  }
  messages.Print();
}

std::optional<Postponed> ProbeSet::Start(Entry& entry, JNIEnv* env, bool is_start_up,
                                         Messages& messages) {
  std::optional<Postponed> cause;
  try {
    Java java(context_.vm, env);
    RequireSafeStart(entry, java, is_start_up);
    SetRunning(entry, entry.probe->Start(java));
    entry.has_ever_started = true;
    entry.due = {};
    return cause;
  } catch (const Postponed& error) {
    cause = error;
  } catch (const OutOfMemory& error) {
    cause = Postponed(Reason::kLowMemory, error.what());
  } catch (const std::exception& error) {
    messages.AddError(entry.spec, "not started", error);
    // A later attach tries the probe again only if it asks for it.
    context_.options.set_mode(entry.spec, ProbeMode::kOff);
  }
  entry.is_postponed = cause.has_value();
  Stop(entry, env, messages);
  return cause;
}

// At start-up the application has not taken any memory yet.
void ProbeSet::RequireSafeStart(const Entry& entry, Java& java, bool is_start_up) const {
  if (entry.spec.UsesInternals() && !context_.IsJdkKnown()) {
    const std::string version = std::to_string(context_.vm.version());
    throw Postponed(Reason::kUnavailable, "the agent has not been checked on JDK " + version +
                                              ". To try all the same, give newest_jdk=" + version);
  }
  if (entry.spec.RunsJava() && !entry.has_ever_started && !is_start_up) {
    RequireFreeMemory(context_.vm, java);
  }
}

void ProbeSet::Stop(Entry& entry, JNIEnv* env, Messages& messages) {
  const bool was_running = entry.is_running;
  SetRunning(entry, false);
  if (!was_running) return;
  try {
    Java java(context_.vm, env);
    entry.probe->Stop(java);
  } catch (const std::exception& error) {
    messages.AddError(entry.spec, "not stopped cleanly", error);
  }
}

void ProbeSet::SetRunning(Entry& entry, bool is_running) {
  entry.is_running = is_running;
  PolledValues().Put(vocabulary::vmpulse_agent_probe_enabled, is_running ? 1 : 0,
                     {entry.spec.name});
}

Clock::time_point ProbeSet::Poll(JNIEnv* env, bool is_last) {
  const Clock::time_point now = Clock::now();
  Clock::time_point next = Clock::time_point::max();
  for (Entry& entry : entries_) {
    const auto period = entry.is_running ? entry.probe->Period() : std::nullopt;
    if (!period) continue;
    if (is_last || entry.due <= now || entry.probe->WantsEarlyPoll()) Poll(entry, env, is_last);
    if (entry.due <= now) entry.due = now + *period;
    if (entry.is_running && entry.probe->WantsEarlyPoll()) context_.wakeup.Notify();
    next = std::min(next, entry.due);
  }
  return next;
}

void ProbeSet::Poll(Entry& entry, JNIEnv* env, bool is_last) {
  try {
    Java java(context_.vm, env);
    is_last ? entry.probe->PollAtExit(java) : entry.probe->Poll(java);
  } catch (const Postponed& cause) {
    Messages messages;
    entry.is_postponed = true;
    if (cause.is_error()) messages.AddError(entry.spec, "stopped", cause);
    Stop(entry, env, messages);
    messages.Print();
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
