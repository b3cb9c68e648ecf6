// Works out the table of one family. Each function gives at most `limit` rows, the largest first.
#ifndef VMPULSE_REPORT_TABLES_H_
#define VMPULSE_REPORT_TABLES_H_

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <string>

#include "format/catalog.h"
#include "report/report.h"

namespace vmpulse::report {

// `sum` supplies the other counters that averages are worked out from. With `by_weight`, the rows'
// order and shares go by their weights.
Table Statistics(const std::string& name, const FamilySum& family, const VmSum& sum, size_t limit,
                 bool by_weight);

std::vector<Cost> CostsOf(const ReportInput& input);

// The two must have been through Align. If a run lacks the family, its side has no series.
Table Comparison(const std::string& name, const FamilySum& before, const FamilySum& now,
                 size_t limit);

// Named events share no unit, so they have neither shares nor a total.
inline bool HasTotal(const std::string& name, const FamilySum& family) {
  return !family.labels.empty() && name != catalog::vmpulse_events_total.name;
}

// The one number that stands for a series: for a histogram or summary, its count.
inline Number NumberOf(const SeriesSum& value) {
  return value.counts.empty() ? Number(value.real) : Number(value.Count());
}

inline double RealOf(const Number& number) {
  return std::visit([](auto held) { return static_cast<double>(held); }, number);
}

inline void PutRatio(Figures& figures, Figure figure, const Number& part, const Number& whole) {
  const double ratio = RealOf(part) / RealOf(whole);
  if (std::isfinite(ratio)) figures.emplace_back(figure, ratio);
}

inline bool IsZero(const Row& row) {
  return std::ranges::all_of(row.figures,
                             [](const auto& figure) { return RealOf(figure.second) == 0; });
}

inline double BoundOf(const FamilySum& family, size_t bucket) {
  return bucket < family.bounds.size() ? family.bounds[bucket] : HUGE_VAL;
}

}  // namespace vmpulse::report

#endif  // VMPULSE_REPORT_TABLES_H_
