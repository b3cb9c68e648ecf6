// A report as data: what is shown and in what order, for either format.
#ifndef VMPULSE_REPORT_REPORT_H_
#define VMPULSE_REPORT_REPORT_H_

#include <array>
#include <cstdint>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

#include "config/pattern.h"
#include "model/labels.h"
#include "report/vm_sum.h"
#include "summary/summary.h"

namespace vmpulse::report {

// A count stays an integer, so that it is exact.
using Number = std::variant<uint64_t, int64_t, double>;

// The numbers that a row can have, in the order of the columns. Those from kShare to kShareNow are
// fractions, and are shown as percentages.
enum class Figure {
  kValue,
  kLowest,
  kHighest,
  kCount,
  kPerSecond,
  kSum,
  kAverage,
  kBefore,
  kNow,
  kChange,
  kShare,
  kCumulative,
  kOfFirst,
  kRelative,
  kShareBefore,
  kShareNow,
  kAverageBefore,
  kAverageNow,
};
inline constexpr std::array<std::string_view, 18> kFigureNames = {
    "value",    "lowest",   "highest",      "count",     "per_second",     "sum",
    "average",  "before",   "now",          "change",    "share",          "cumulative",
    "of_first", "relative", "share_before", "share_now", "average_before", "average_now"};

// A figure that is not known, or would mean nothing, is left out.
using Figures = std::vector<std::pair<Figure, Number>>;

struct Bucket {
  double bound;
  Figures figures;
};

struct Row {
  Labels labels;
  Figures figures;
  std::vector<Bucket> buckets;
};

struct Table {
  std::string name;
  std::string help;
  Type type;
  std::vector<std::string> labels;
  std::vector<Row> rows;
  Figures total;
  size_t more_rows = 0;  // how many rows are in the total but not shown
  Labels part;  // if the family has several tables, the labels that all of this one's rows have
};

struct Area {
  std::string title;
  std::vector<Table> tables;
};

enum class Kind { kTotals, kDifference, kComparison };
inline constexpr std::array<std::string_view, 3> kKindNames = {"totals", "difference",
                                                               "comparison"};

// One of the things that a run took, such as its time.
struct Cost {
  std::string_view name;
  Figures figures;
};

// The sums that a report is made from.
struct ReportInput {
  Kind kind = Kind::kTotals;
  VmSum now;
  VmSum before;                             // only in a comparison
  std::optional<double> seconds;            // only for an interval
  std::vector<summary::Summary> summaries;  // one for each VM, if the report opens with them
};

struct Report {
  Kind kind;
  std::optional<double> seconds;
  std::vector<VmSummary> members;
  std::vector<VmSummary> members_before;
  std::set<std::string> notes;
  std::vector<summary::Summary> summaries;  // only the text has these
  std::vector<Cost> costs;
  std::vector<Area> areas;
  bool has_more_detail = false;  // whether --detail would show more
};

// How much of a sum a report shows.
struct Scope {
  // Whether totals are broken down by class, method, site and caller.
  [[nodiscard]] bool HasDetail() const { return detail || top || !families.include.empty(); }

  bool detail = false;
  std::optional<size_t> top;  // the most rows of a table
  config::Filter families;
  bool equal_weights = false;  // whether the shares of opcodes are the means of those in each VM
};

Report LayOut(ReportInput input, const Scope& scope);

enum class Format { kText, kJson };
inline constexpr std::array<std::string_view, 2> kFormatNames = {"text", "json"};

std::string TextOf(const std::vector<Report>& reports);
std::string JsonOf(const std::vector<Report>& reports);

inline std::string Render(const std::vector<Report>& reports, std::optional<Format> format) {
  return format == Format::kJson ? JsonOf(reports) : TextOf(reports);
}

}  // namespace vmpulse::report

#endif  // VMPULSE_REPORT_REPORT_H_
