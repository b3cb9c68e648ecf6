#include "scrape/scraper.h"

#include <fmt/format.h>

#include <memory>
#include <utility>

#include "base/log.h"
#include "discovery/filter.h"

namespace vmpulse {
namespace {

constexpr std::chrono::seconds kLongestScrape(10);

}  // namespace

void Scraper::Scrape(const ExpositionRequest& request, Buffer& out) {
  WithSnapshot([&](Snapshot& snapshot, const SearchResult& result) {
    own_metrics_.CountScrape();
    snapshot.AddExporterMetrics(own_metrics_.Collect(result, snapshot.vms()));
    WriteExposition(snapshot, request, out);
    const bool is_large = out.size() > inventory_.budget().bytes;
    if (is_large || request.IsForAll()) is_short_of_memory_ = is_large;
  });
}

void Scraper::Inspect(const Inspector& inspect) {
  WithSnapshot(
      [&](Snapshot& snapshot, const SearchResult& result) { inspect(snapshot, result.errors); });
}

bool Scraper::IsStuck() const { return Clock::now() > stuck_at_.load(); }

void Scraper::Reload(config::Settings settings) {
  const std::scoped_lock lock(mutex_);
  settings_ = std::move(settings);
  own_metrics_.RecordReload(true);
}

void Scraper::RecordFailedReload() {
  const std::scoped_lock lock(mutex_);
  own_metrics_.RecordReload(false);
}

void Scraper::RecordWebConfigReload(bool successful) {
  const std::scoped_lock lock(mutex_);
  own_metrics_.RecordWebConfigReload(successful);
}

void Scraper::WithSnapshot(const std::function<void(Snapshot&, const SearchResult&)>& use) {
  const std::scoped_lock lock(mutex_);
  stuck_at_ = Clock::now() + kLongestScrape;
  const auto end = [](Scraper* scraper) { scraper->stuck_at_ = Clock::time_point::max(); };
  const std::unique_ptr<Scraper, decltype(end)> at_end(this, end);
  SearchResult result = inventory_.Refresh(settings_);
  SnapshotFilter filter = FilterOf(settings_);
  filter.serving_since = started_.count();
  filter.room_for_readings = result.room_for_readings;
  Snapshot snapshot(std::move(result.vms), std::move(filter));
  LogChanges(snapshot, result.errors);
  use(snapshot, result);
}

// Logs each error, state and warning that did not hold at the last scrape.
void Scraper::LogChanges(const Snapshot& snapshot, const std::vector<PathError>& errors) {
  std::set<std::string> current;
  const auto is_new = [&](const std::string& key) {
    return current.insert(key).second && !logged_.contains(key);
  };

  for (const PathError& error : errors) {
    if (!is_new(fmt::format("{} {}", ReasonOf(error.cause.kind()), error.path))) continue;
    Log(LogLevel::kWarn, "cannot read " + error.ToString());
    own_metrics_.CountError(error);
  }
  for (const ListedVm& entry : snapshot.vms()) {
    const std::string vm = Describe(entry.vm);
    const std::string state = fmt::format("VM {}: {}", vm, StateOf(entry));
    // With the start time in the key, a VM that restarts under the same labels is logged again.
    if (entry.state == ServingState::kServed &&
        is_new(fmt::format("{} {}", state, entry.vm.start_time))) {
      Log(LogLevel::kInfo, state);
    }
    for (const std::string& warning : Warnings(entry)) {
      const std::string message = fmt::format("VM {}: {}", vm, warning);
      if (is_new(message)) Log(LogLevel::kWarn, message);
    }
  }
  logged_ = std::move(current);
  SyncLog();
}

}  // namespace vmpulse
