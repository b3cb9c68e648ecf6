// Follows one VM from reading to reading, and sums it up.
#ifndef VMPULSE_SUMMARY_HISTORY_H_
#define VMPULSE_SUMMARY_HISTORY_H_

#include <array>
#include <deque>
#include <optional>
#include <vector>

#include "summary/ranking.h"

namespace vmpulse::summary {

// The time of a reading, in seconds.
struct Moment {
  static Moment Now();

  double steady;
  double since_epoch;
};

// It owns all that it keeps, and its memory does not grow with time.
class History {
 public:
  static constexpr size_t kMaxReadings = 120;

  explicit History(Windows windows = {});

  void Add(const VmView& view, Moment now);

  // Counters are totals if that is asked for, or if the VM is dead. It needs one reading.
  [[nodiscard]] Summary Summarise(size_t max_rows, bool wants_totals = false) const;

  // Whether the agent runs, but has not polled since the first reading. Some rates need that.
  [[nodiscard]] bool AwaitsPoll() const;
  [[nodiscard]] double last_time() const { return last_time_; }

 private:
  struct FigureTrack {
    const Selection* selection = nullptr;
    Track track;   // Over the window of rates.
    Track recent;  // The last two readings, for the chart.
    std::optional<double> last;
    std::optional<double> limit;
    std::deque<std::optional<double>> values;
  };

  // Returns when the family's values were right.
  [[nodiscard]] double TimeOf(const vmpulse_family_spec& family, const VmView& view) const;
  [[nodiscard]] bool IsStale(const vmpulse_family_spec& family, const VmView& view) const;
  void AddFigure(const FigureSpec& spec, const VmView& view, FigureTrack& figure) const;

  Windows windows_;
  Summary facts_;  // Without figures and sections.
  std::array<FigureTrack, kFigures.size()> figures_;
  std::vector<std::vector<Ranking>> rankings_;  // For each topic, one for each selection.
  Track rate_times_;  // The times of the readings, to tell how long each window is.
  Track growth_times_;
  double last_time_ = 0;
  std::optional<double> first_poll_;
  std::optional<double> last_poll_;
};

}  // namespace vmpulse::summary

#endif  // VMPULSE_SUMMARY_HISTORY_H_
