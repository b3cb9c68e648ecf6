// Carries out a scrape: it searches the folders, reads the files and makes a snapshot.
#ifndef VMPULSE_SCRAPE_SCRAPER_H_
#define VMPULSE_SCRAPE_SCRAPER_H_

#include <atomic>
#include <chrono>
#include <functional>
#include <mutex>
#include <set>
#include <string>
#include <vector>

#include "config/settings.h"
#include "discovery/inventory.h"
#include "exposition/writer.h"
#include "model/snapshot/snapshot.h"
#include "scrape/own_metrics.h"

namespace vmpulse {

// Thread-safe. Only one scrape runs at a time.
class Scraper {
 public:
  using Inspector = std::function<void(const Snapshot&, const std::vector<PathError>&)>;

  explicit Scraper(config::Settings settings) : settings_(std::move(settings)) {}

  // Appends the current exposition.
  void Scrape(const ExpositionRequest& request, Buffer& out);

  // Makes a snapshot and passes it to `inspect`, which must keep no reference to it.
  void Inspect(const Inspector& inspect);

  // Whether the scrape in progress has taken longer than Prometheus waits for one. It never waits.
  [[nodiscard]] bool IsStuck() const;

  // Whether the last whole scrape was so large that two would not fit in memory. It never waits.
  [[nodiscard]] bool IsShortOfMemory() const { return is_short_of_memory_; }

  void Reload(config::Settings settings);
  void RecordFailedReload();
  void RecordWebConfigReload(bool successful);

 private:
  using Clock = std::chrono::steady_clock;

  void WithSnapshot(const std::function<void(Snapshot&, const SearchResult&)>& use);
  void LogChanges(const Snapshot& snapshot, const std::vector<PathError>& errors);

  const std::chrono::duration<double> started_ =
      std::chrono::system_clock::now().time_since_epoch();
  std::mutex mutex_;
  std::atomic<Clock::time_point> stuck_at_ = Clock::time_point::max();
  std::atomic<bool> is_short_of_memory_ = false;
  config::Settings settings_;
  Inventory inventory_;
  OwnMetrics own_metrics_;
  std::set<std::string> logged_;  // the messages that held at the last scrape
};

}  // namespace vmpulse

#endif  // VMPULSE_SCRAPE_SCRAPER_H_
