// Follows the series of one family, and ranks them for a topic.
#ifndef VMPULSE_SUMMARY_RANKING_H_
#define VMPULSE_SUMMARY_RANKING_H_

#include <cmath>
#include <map>
#include <optional>
#include <string>

#include "summary/summary.h"
#include "summary/track.h"
#include "summary/vm_view.h"

namespace vmpulse::summary {

// How many seconds back rates and growth go.
struct Windows {
  double rate = 10;
  double growth = 300;
};
inline constexpr Windows kSinceFirstReading{HUGE_VAL, HUGE_VAL};

class Ranking {
 public:
  Ranking(const Topic& topic, const Selection& selection, Windows windows)
      : topic_(&topic), selection_(&selection), windows_(windows) {}

  // `time` is when the values were right, in seconds.
  void Add(const VmView& view, double time, bool is_polled);

  // Returns nothing if no row is worth showing.
  [[nodiscard]] std::optional<Section> Rank(bool shows_totals, size_t max_rows) const;

  [[nodiscard]] const vmpulse_family_spec& family() const { return *selection_->family; }

 private:
  struct Entry {
    Labels labels;
    Track track;
    bool is_present = false;
    std::optional<double> appeared;  // When it did, unless it was there from the start.
  };

  [[nodiscard]] bool IsRate() const;
  static double SizeOf(const Entry& entry, const Row& row);
  [[nodiscard]] double GrowthOf(const Entry& entry, const Row& row) const;
  [[nodiscard]] Row RowOf(const Entry& entry, bool shows_totals) const;

  const Topic* topic_;
  const Selection* selection_;
  Windows windows_;
  std::map<std::string, Entry, std::less<>> entries_;  // By the text of the labels.
  std::optional<double> last_time_;
  bool is_from_agent_ = false;
};

}  // namespace vmpulse::summary

#endif  // VMPULSE_SUMMARY_RANKING_H_
