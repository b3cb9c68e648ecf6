// Runs the whole flow, from the folders to a snapshot, for whoever asks.
#ifndef VMPULSE_SCRAPE_SCRAPER_H_
#define VMPULSE_SCRAPE_SCRAPER_H_

#include <functional>
#include <mutex>
#include <set>
#include <string>
#include <vector>

#include "config/settings.h"
#include "exposition/writer.h"
#include "model/snapshot.h"
#include "scrape/own_metrics.h"
#include "sources/inventory.h"

namespace vmpulse {

// Thread-safe: callers take turns.
class Scraper {
 public:
  using Inspector = std::function<void(const Snapshot&, const std::vector<Problem>&)>;

  explicit Scraper(config::Settings settings) : settings_(std::move(settings)) {}

  // Appends the current exposition.
  void Scrape(const ExpositionRequest& request, Buffer& out);

  // Shows the current state to `inspect`, which must keep no reference to it.
  void Inspect(const Inspector& inspect);

  void Reload(config::Settings settings);
  void NoteFailedReload();
  void NoteWebConfig(bool successful);

 private:
  void WithSnapshot(const std::function<void(Snapshot&, const Findings&)>& use);
  void LogNews(const Snapshot& snapshot, const std::vector<Problem>& problems);

  std::mutex mutex_;
  config::Settings settings_;
  Inventory inventory_;
  OwnMetrics own_metrics_;
  std::set<std::string> logged_;  // what still holds, and so is not logged again
};

}  // namespace vmpulse

#endif  // VMPULSE_SCRAPE_SCRAPER_H_
