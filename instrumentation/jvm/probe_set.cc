#include "jvm/probe_set.h"

#include <algorithm>

#include "format/vocabulary.h"
#include "jvm/readings.h"

namespace vmpulse::jvm {

ProbeSet::ProbeSet(Context& context) : context_(context) {
  for (const auto make : kProbeMakers) {
    entries_.push_back({static_cast<ProbeId>(entries_.size()), make(context)});
  }
}

void ProbeSet::Prepare(Report& report) {
  for (const Entry& entry : entries_) {
    if (context_.options.wish(entry.id) == Wish::kOff) continue;
    try {
      entry.probe->Prepare();
    } catch (const std::exception& error) {
      context_.options.set_wish(entry.id, Wish::kOff);
      report.Problem(entry.id, "not started", error);
    }
  }
}

void ProbeSet::Apply(JNIEnv* env, Report& report) {
  for (Entry& entry : entries_) {
    Apply(entry, env, report);
    entry.due = {};
    Readings().Put(vocabulary::vmpulse_agent_probe_enabled, entry.is_running ? 1 : 0,
                   {NameOf(entry.id)});
  }
}

void ProbeSet::Apply(Entry& entry, JNIEnv* env, Report& report) {
  const bool is_wanted = context_.options.wish(entry.id) != Wish::kOff;
  try {
    Java java(context_.vm, env);
    if (is_wanted) {
      entry.is_running = entry.probe->Start(java);
    } else if (std::exchange(entry.is_running, false)) {
      entry.probe->Stop(java);
    }
  } catch (const std::exception& error) {
    report.Problem(entry.id, is_wanted ? "not started" : "not stopped cleanly", error);
    // So that a later attach does not try it again unasked.
    context_.options.set_wish(entry.id, Wish::kOff);
    if (std::exchange(entry.is_running, false)) {
      Guarded([&] {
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
    if (is_last || entry.due <= now || entry.probe->IsUrgent()) Poll(entry, env, is_last);
    if (entry.due <= now) entry.due = now + *period;
    if (entry.probe->IsUrgent()) context_.doorbell.Ring();
    next = std::min(next, entry.due);
  }
  return next;
}

void ProbeSet::Poll(Entry& entry, JNIEnv* env, bool is_last) {
  try {
    Java java(context_.vm, env);
    is_last ? entry.probe->PollAtExit(java) : entry.probe->Poll(java);
  } catch (const std::exception& error) {
    Report report;
    report.Problem(entry.id, "missed a poll", error);
    if (!std::exchange(entry.has_complained, true)) report.Print();
  }
}

void ProbeSet::Describe(Report& report) const {
  report.Note("on: " + Names(true));
  report.Note("off: " + Names(false));
  for (const Entry& entry : entries_) {
    if (entry.is_running) entry.probe->Describe(report);
  }
}

std::string ProbeSet::Names(bool running) const {
  std::string names;
  for (const Entry& entry : entries_) {
    if (entry.is_running == running)
      names.append(names.empty() ? "" : ", ").append(NameOf(entry.id));
  }
  return names.empty() ? "none" : names;
}

}  // namespace vmpulse::jvm
