#include <fmt/format.h>

#include <algorithm>
#include <csignal>
#include <ctime>

#include "cli/command.h"
#include "cli/output.h"
#include "cli/report_flags.h"
#include "model/snapshot/vm_list.h"
#include "report/difference.h"
#include "report/opening.h"
#include "report/vm_selector.h"

namespace vmpulse::cli {
namespace {

using report::Baseline;
using report::ReportInput;
using report::VmGroup;
using report::VmSelector;
using Clock = std::chrono::steady_clock;
using Seconds = std::chrono::duration<double>;

// Waits for the interval, or until SIGINT.
void Wait(std::chrono::milliseconds interval) {
  sigset_t interrupt;
  sigemptyset(&interrupt);
  sigaddset(&interrupt, SIGINT);
  sigset_t mask;
  sigprocmask(SIG_BLOCK, &interrupt, &mask);
  const Clock::time_point end = Clock::now() + interval;
  PrintError(fmt::format("counting for {} s, or until Ctrl-C", Seconds(interval).count()));
  for (std::chrono::nanoseconds left = interval; left.count() > 0; left = end - Clock::now()) {
    const timespec timeout{left.count() / std::nano::den, left.count() % std::nano::den};
    if (sigtimedwait(&interrupt, nullptr, &timeout) == SIGINT) break;
  }
  sigprocmask(SIG_SETMASK, &mask, nullptr);
}

struct ReportRequest {
  Texts subjects;  // names, process ids and files
  Texts since;
  std::optional<std::chrono::milliseconds> interval;
};

std::vector<ReportInput> OverInterval(const ReportRequest& request,
                                      const config::Settings& settings) {
  // Rounded down to the millisecond, as the VMs' start times are.
  const Seconds began =
      floor<std::chrono::milliseconds>(std::chrono::system_clock::now().time_since_epoch());
  VmSelector selector(request.subjects, settings);
  const Clock::time_point first_reading = Clock::now();
  std::vector<VmGroup> groups = selector.Groups();
  std::erase_if(groups, [](const VmGroup& group) {
    return std::ranges::all_of(group.vms,
                               [](const Vm& vm) { return vm.liveness == Liveness::kDead; });
  });
  if (groups.empty()) throw std::runtime_error("--interval needs a VM that is running");
  std::vector<Baseline> baselines;
  baselines.reserve(groups.size());
  std::vector<report::Opening> openings;
  for (const VmGroup& group : groups) {
    baselines.emplace_back(group.vms);
    openings.emplace_back(group.vms, settings);
  }

  Wait(*request.interval);
  const std::vector<Vm> known = selector.Refresh();
  const Seconds elapsed = Clock::now() - first_reading;

  std::vector<ReportInput> all;
  for (size_t i = 0; i < groups.size(); ++i) {
    std::vector<Vm> same;
    std::vector<Vm> new_vms;
    for (const Vm& vm : known) {
      if (baselines[i].index().Has(vm)) {
        same.push_back(vm);
      } else if (vm.start_time >= began.count() && groups[i].names.contains(selector.NameOf(vm))) {
        new_vms.push_back(vm);
      }
    }
    ReportInput& input = all.emplace_back(baselines[i].Until(same, new_vms, settings));
    if (input.kind != report::Kind::kDifference) {
      throw std::runtime_error(fmt::format("a file of {} was lost or rewritten meanwhile",
                                           Describe(baselines[i].vms().front())));
    }
    input.now.notes.merge(groups[i].notes);
    input.seconds = elapsed.count();
    openings[i].Read(same, settings);
    input.summaries = openings[i].Summaries();
  }
  return all;
}

ReportInput SinceFiles(const ReportRequest& request, const config::Settings& settings) {
  std::set<std::string> notes;
  const NamedFiles files(report::WithoutEarlierCopies(request.since, notes));
  report::RequireReadable(files);
  const VmSelector selector(request.subjects, settings);
  VmGroup group =
      request.subjects.empty() ? selector.Counterparts(files.vms()) : selector.Groups().front();
  ReportInput input = Baseline(files.vms()).Until(group.vms, {}, settings);
  input.now.notes.merge(notes);
  input.now.notes.merge(group.notes);
  return input;
}

std::vector<ReportInput> Gather(const ReportRequest& request, const config::Settings& settings) {
  if (request.interval) return OverInterval(request, settings);
  std::vector<ReportInput> all;
  if (!request.since.empty()) {
    all.push_back(SinceFiles(request, settings));
    return all;
  }
  const VmSelector selector(request.subjects, settings);
  for (VmGroup& group : selector.Groups()) {
    all.push_back({.now = report::Sum(group.vms, settings),
                   .summaries = report::Opening(group.vms, settings).Summaries()});
    all.back().now.notes.merge(group.notes);
  }
  return all;
}

constexpr const char* kReportHelp = R"(Examples:
  vmpulse report                            every VM that is found, one report for each name
  vmpulse report myvm --interval 10s
  vmpulse report myvm --family exception --top 5
  vmpulse report a.vmpulse b.vmpulse --detail
  vmpulse report new.vmpulse --since old.vmpulse)";

class ReportCommand final : public Command {
 public:
  void Define(CLI::App& app, Flags& flags) override {
    app.add_option("VM|FILE", request_.subjects, "Names, process ids or files, which are summed")
        ->type_name("");
    layout_.Define(app);
    CLI::Option* interval = AddInterval(app, "Wait, and show only what happened meanwhile",
                                        std::chrono::milliseconds(1), request_.interval);
    AddRepeatable(app, "--since", "Compare with a saved copy or another run; repeatable",
                  [this](const Texts& files) { request_.since = files; })
        ->check(RefuseEmpty)
        ->option_text("FILE")
        ->excludes(interval)
        ->excludes("--equal-weights");
    interval->excludes("--equal-weights");
    AddSearchFlags(app, flags);
    app.footer(kReportHelp);
  }

  int Run(const Flags& flags) override {
    std::vector<report::Report> reports;
    for (ReportInput& input : Gather(request_, flags.Resolve())) {
      reports.push_back(LayOut(std::move(input), layout_.scope));
    }
    Print(Render(reports, layout_.format));
    return 0;
  }

 private:
  ReportRequest request_;
  ReportFlags layout_;
};

}  // namespace

std::unique_ptr<Command> NewReportCommand() { return std::make_unique<ReportCommand>(); }

}  // namespace vmpulse::cli
