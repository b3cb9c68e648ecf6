#include <fmt/format.h>

#include <algorithm>
#include <csignal>
#include <ctime>

#include "cli/commands.h"
#include "cli/output.h"
#include "model/roster.h"
#include "report/difference.h"
#include "report/selection.h"

namespace vmpulse::cli {
namespace {

using report::Baseline;
using report::Counts;
using report::Group;
using report::Selection;
using Clock = std::chrono::steady_clock;
using Seconds = std::chrono::duration<double>;

// SIGINT ends it early.
void Wait(std::chrono::milliseconds interval) {
  sigset_t interrupt;
  sigemptyset(&interrupt);
  sigaddset(&interrupt, SIGINT);
  sigset_t mask;
  sigprocmask(SIG_BLOCK, &interrupt, &mask);
  const Clock::time_point end = Clock::now() + interval;
  Complain(fmt::format("counting for {} s, or until Ctrl-C", Seconds(interval).count()));
  for (std::chrono::nanoseconds left = interval; left.count() > 0; left = end - Clock::now()) {
    const timespec timeout{left.count() / std::nano::den, left.count() % std::nano::den};
    if (sigtimedwait(&interrupt, nullptr, &timeout) == SIGINT) break;
  }
  sigprocmask(SIG_SETMASK, &mask, nullptr);
}

std::vector<Counts> OverInterval(const ReportRequest& request, const config::Settings& settings) {
  // To the millisecond, as start times are.
  const Seconds began =
      floor<std::chrono::milliseconds>(std::chrono::system_clock::now().time_since_epoch());
  Selection selection(request.subjects, settings);
  const Clock::time_point first_reading = Clock::now();
  std::vector<Group> groups = selection.Groups();
  std::erase_if(groups, [](const Group& group) {
    return std::ranges::all_of(group.vms,
                               [](const Vm& vm) { return vm.liveness == Liveness::kDead; });
  });
  if (groups.empty()) throw std::runtime_error("--interval needs a VM that is running");
  std::vector<Baseline> baselines;
  baselines.reserve(groups.size());
  for (const Group& group : groups) baselines.emplace_back(group.vms);

  Wait(*request.interval);
  const std::vector<Vm> known = selection.Refresh();
  const Seconds elapsed = Clock::now() - first_reading;

  std::vector<Counts> all;
  for (size_t i = 0; i < groups.size(); ++i) {
    std::vector<Vm> same;
    std::vector<Vm> newborn;
    for (const Vm& vm : known) {
      if (baselines[i].index().Has(vm)) {
        same.push_back(vm);
      } else if (vm.start_time >= began.count() && groups[i].names.contains(selection.NameOf(vm))) {
        newborn.push_back(vm);
      }
    }
    Counts& counts = all.emplace_back(baselines[i].Until(same, newborn, settings));
    if (counts.kind != report::Kind::kDifference) {
      throw std::runtime_error(fmt::format("a file of {} was lost or rewritten meanwhile",
                                           Describe(baselines[i].vms().front())));
    }
    counts.tally.notes.merge(groups[i].notes);
    counts.seconds = elapsed.count();
  }
  return all;
}

Counts SinceFiles(const ReportRequest& request, const config::Settings& settings) {
  std::set<std::string> notes;
  const NamedFiles files(report::WithoutEarlierCopies(request.since, notes));
  report::RequireReadable(files);
  const Selection selection(request.subjects, settings);
  Group group =
      request.subjects.empty() ? selection.Counterparts(files.vms()) : selection.Groups().front();
  Counts counts = Baseline(files.vms()).Until(group.vms, {}, settings);
  counts.tally.notes.merge(notes);
  counts.tally.notes.merge(group.notes);
  return counts;
}

std::vector<Counts> Gather(const ReportRequest& request, const config::Settings& settings) {
  if (request.interval) return OverInterval(request, settings);
  std::vector<Counts> all;
  if (!request.since.empty()) {
    all.push_back(SinceFiles(request, settings));
    return all;
  }
  const Selection selection(request.subjects, settings);
  for (Group& group : selection.Groups()) {
    all.push_back({.tally = report::Sum(group.vms, settings)});
    all.back().tally.notes.merge(group.notes);
  }
  return all;
}

}  // namespace

int Report(const Flags& flags, const ReportRequest& request) {
  std::vector<report::Report> reports;
  for (Counts& counts : Gather(request, flags.Resolve())) {
    reports.push_back(LayOut(std::move(counts), request.detail));
  }
  Print(Render(reports, request.format));
  return 0;
}

}  // namespace vmpulse::cli
