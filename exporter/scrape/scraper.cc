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
  const auto log_if_news = [&](LogLevel level, const std::string& message) {
    if (is_news(message)) Log(level, message);
  };

  for (const Problem& problem : problems) {
    if (!is_news(fmt::format("{} {}", ReasonOf(problem.error.fault()), problem.path))) continue;
    Log(LogLevel::kWarn, "cannot read " + problem.ToString());
    own_metrics_.CountProblem(problem);
  }
  for (const RosterEntry& entry : snapshot.roster()) {
    const std::string vm = Describe(entry.vm);
    if (entry.standing == Standing::kServed) {
      log_if_news(LogLevel::kInfo, fmt::format("VM {}: {}", vm, StateOf(entry)));
    }
    for (const std::string& warning : Warnings(entry)) {
      log_if_news(LogLevel::kWarn, fmt::format("VM {}: {}", vm, warning));
    }
  }
  logged_ = std::move(current);
}

}  // namespace vmpulse
