// What matters about one VM now, as data. The terminal, the page and JSON only draw it.
#ifndef VMPULSE_SUMMARY_SUMMARY_H_
#define VMPULSE_SUMMARY_SUMMARY_H_

#include <optional>
#include <string>
#include <vector>

#include "model/labels.h"
#include "model/vm.h"
#include "summary/topics.h"

namespace vmpulse::summary {

enum class Health { kUp, kUnknown, kHung, kStopped, kExited, kCrashed, kDown };
inline constexpr std::array<std::string_view, 7> kHealthNames = {
    "up", "unknown", "hung", "stopped", "down (exited)", "no clean exit", "down"};

struct Figure {
  const FigureSpec* spec;
  Unit unit;
  std::optional<double> value;  // A rate has none until there have been two readings.
  std::optional<double> limit;
  std::vector<std::optional<double>> history;  // One for each reading, the oldest first.
  bool is_estimate = false;
  bool is_notable = false;
};

// Returns where the figure's chart ends at least, so that a quiet VM's noise does not look large.
inline double LeastScale(const Figure& figure) {
  return figure.limit.value_or(figure.spec->notable == kNever ? 1 : figure.spec->notable);
}

struct Row {
  Labels labels;
  std::optional<double> value;   // A series that has just appeared has no rate yet.
  std::optional<double> change;  // Only if the topic is ranked by growth.
  std::optional<double> share;
  bool is_notable = false;
};

struct Section {
  const Topic* topic;
  Unit unit;
  bool is_estimate = false;
  std::vector<Row> rows;  // The most important first. It is never empty.
};

struct Summary {
  [[nodiscard]] bool IsDead() const { return health >= Health::kExited; }
  [[nodiscard]] bool IsInTrouble() const {
    return health >= Health::kHung && health != Health::kExited;
  }

  std::string key;  // See VmView::Key.
  std::string name;
  std::string pid;
  std::string container_id;
  Health health = Health::kUnknown;
  std::optional<double> uptime;
  bool has_agent = false;
  bool lacks_agent = false;  // It is a live JVM without the agent.

  // How far back the rates and the growth go. Without the first, counters are shown as totals.
  std::optional<double> rate_seconds;
  double growth_seconds = 0;

  std::vector<Figure> figures;  // Those that the VM has.
  std::vector<Section> sections;
  std::vector<std::string> notes;  // Whole sentences, on what is wrong or missing.
};

}  // namespace vmpulse::summary

#endif  // VMPULSE_SUMMARY_SUMMARY_H_
