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

#include "report/labels.h"
#include "report/tally.h"

namespace vmpulse::report {

// A count is never made a double.
using Number = std::variant<uint64_t, int64_t, double>;

// In the order of the columns. From kShare to kRelative they are fractions.
enum class Figure {
  kValue,
  kLowest,
  kHighest,
  kCount,
  kSum,
  kAverage,
  kBefore,
  kNow,
  kChange,
  kShare,
  kCumulative,
  kOfFirst,
  kRelative,
  kAverageBefore,
  kAverageNow,
};
inline constexpr std::array<std::string_view, 15> kFigureNames = {
    "value",  "lowest", "highest",    "count",    "sum",      "average",        "before",     "now",
    "change", "share",  "cumulative", "of_first", "relative", "average_before", "average_now"};

// A figure that is not known, or would mean nothing, is not there.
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
  size_t more_rows = 0;  // in the total, but not shown
  Labels part;  // if the family has several tables, the labels that all of this one's rows have
};

struct Area {
  std::string title;
  std::vector<Table> tables;
};

enum class Kind { kTotals, kDifference, kComparison };
inline constexpr std::array<std::string_view, 3> kKindNames = {"totals", "difference",
                                                               "comparison"};

// What there is to report.
struct Counts {
  Kind kind = Kind::kTotals;
  Tally tally;
  Tally before;                   // of a comparison
  std::optional<double> seconds;  // of an interval
};

struct Report {
  Kind kind;
  std::optional<double> seconds;
  std::vector<Member> members;
  std::vector<Member> members_before;
  std::set<std::string> notes;
  std::vector<Area> areas;
  bool has_more_detail = false;  // which --detail would show
};

Report LayOut(Counts counts, bool detail);

enum class Format { kText, kJson };
inline constexpr std::array<std::string_view, 2> kFormatNames = {"text", "json"};

std::string TextOf(const std::vector<Report>& reports);
std::string JsonOf(const std::vector<Report>& reports);

inline std::string Render(const std::vector<Report>& reports, std::optional<Format> format) {
  return format == Format::kJson ? JsonOf(reports) : TextOf(reports);
}

}  // namespace vmpulse::report

#endif  // VMPULSE_REPORT_REPORT_H_
