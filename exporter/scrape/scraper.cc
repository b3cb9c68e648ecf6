#include "scrape/scraper.h"

#include <fmt/format.h>

#include <utility>

#include "base/log.h"

namespace vmpulse {

void Scraper::Scrape(const ExpositionRequest& request, Buffer& out) {
  WithSnapshot([&](Snapshot& snapshot, const Findings& findings) {
    own_metrics_.CountScrape();
    snapshot.AddExporterMetrics(own_metrics_.Collect(findings, snapshot.roster()));
    WriteExposition(snapshot, request, out);
  });
}

void Scraper::Inspect(const Inspector& inspect) {
  WithSnapshot(
      [&](Snapshot& snapshot, const Findings& findings) { inspect(snapshot, findings.problems); });
}

void Scraper::Reload(config::Settings settings) {
  const std::scoped_lock lock(mutex_);
  settings_ = std::move(settings);
  own_metrics_.NoteReload(true);
}

void Scraper::NoteFailedReload() {
  const std::scoped_lock lock(mutex_);
  own_metrics_.NoteReload(false);
}

void Scraper::NoteWebConfig(bool successful) {
  const std::scoped_lock lock(mutex_);
  own_metrics_.NoteWebConfig(successful);
}

void Scraper::WithSnapshot(const std::function<void(Snapshot&, const Findings&)>& use) {
  const std::scoped_lock lock(mutex_);
  Findings findings = inventory_.Refresh(settings_);
  Snapshot snapshot(std::move(findings.vms), settings_);
  LogNews(snapshot, findings.problems);
  use(snapshot, findings);
}

void Scraper::LogNews(const Snapshot& snapshot, const std::vector<Problem>& problems) {
  std::set<std::string> current;
  const auto is_news = [&](const std::string& key) {
    return current.insert(key).second && !logged_.contains(key);
  };

  for (const Problem& problem : problems) {
    if (!is_news(fmt::format("{} {}", ReasonOf(problem.error.fault()), problem.path))) continue;
    Log(LogLevel::kWarn, "cannot read " + problem.ToString());
    own_metrics_.CountProblem(problem);
  }
  for (const RosterEntry& entry : snapshot.roster()) {
    const std::string vm = Describe(entry.vm);
    const std::string state = fmt::format("VM {}: {}", vm, StateOf(entry));
    // The start time tells a restart under the same labels.
    if (entry.standing == Standing::kServed &&
        is_news(fmt::format("{} {}", state, entry.vm.start_time))) {
      Log(LogLevel::kInfo, state);
    }
    for (const std::string& warning : Warnings(entry)) {
      const std::string message = fmt::format("VM {}: {}", vm, warning);
      if (is_news(message)) Log(LogLevel::kWarn, message);
    }
  }
  logged_ = std::move(current);
}

}  // namespace vmpulse
