#include <algorithm>

#include "report/tables.h"

namespace vmpulse::report {
namespace {

// A series in both runs. A side is null if its number is not known.
struct Sides {
  const Labels* labels;
  const SeriesSum* before;
  const SeriesSum* now;
};

// The value to assume for a series that one run lacks. It is zero if that run supplies the family
// and has no series that could hide the counts: no overflow series, and none that is out of range.
// Otherwise it is unknown.
std::optional<SeriesSum> ValueOfAbsent(const FamilySum& family) {
  const auto is_overflow = [](const auto& series) {
    return std::ranges::any_of(series.first,
                               [](const auto& label) { return label.second == VMPULSE_OVERFLOW; });
  };
  if (segment::IsLevel(family.type) || family.series.empty() || !family.out_of_range.empty() ||
      std::ranges::any_of(family.series, is_overflow)) {
    return std::nullopt;
  }
  return SeriesSum{.counts = std::vector<uint64_t>(family.series.begin()->second.counts.size())};
}

const SeriesSum* PointerTo(const std::optional<SeriesSum>& value) {
  return value ? &*value : nullptr;
}

std::optional<Number> ChangeOf(const SeriesSum* before, const SeriesSum* now) {
  if (before == nullptr || now == nullptr) return std::nullopt;
  if (now->counts.empty()) return now->real - before->real;
  if (now->Count() >= before->Count()) return now->Count() - before->Count();
  int64_t fall = 0;
  if (__builtin_sub_overflow(now->Count(), before->Count(), &fall)) return std::nullopt;
  return fall;
}

Figures FiguresOf(const SeriesSum* before, const SeriesSum* now, Type type) {
  Figures figures;
  const auto put = [&](const SeriesSum* value, Figure figure, Figure average) {
    if (value == nullptr || (type == Type::kGauge && value->lowest != value->real)) return;
    figures.emplace_back(figure, NumberOf(*value));
    if (segment::HasSum(type)) PutRatio(figures, average, value->real, value->Count());
  };
  put(before, Figure::kBefore, Figure::kAverageBefore);
  put(now, Figure::kNow, Figure::kAverageNow);
  if (const auto change = segment::IsLevel(type) ? std::nullopt : ChangeOf(before, now)) {
    figures.emplace_back(Figure::kChange, *change);
    PutRatio(figures, Figure::kRelative, *change, NumberOf(*before));
  }
  return figures;
}

void PutShare(Figures& figures, Figure figure, const SeriesSum* value,
              const std::optional<SeriesSum>& total) {
  if (value != nullptr && total) PutRatio(figures, figure, NumberOf(*value), NumberOf(*total));
}

std::vector<Bucket> BucketsOf(const FamilySum& family, const Sides& sides) {
  std::vector<Bucket> buckets;
  for (size_t i = 0; family.type == Type::kHistogram && i <= family.bounds.size(); ++i) {
    const auto bucket = [i](const SeriesSum* value) {
      return value == nullptr ? std::nullopt
                              : std::optional(SeriesSum{.counts = {value->counts[i]}});
    };
    buckets.push_back(
        {BoundOf(family, i),
         FiguresOf(PointerTo(bucket(sides.before)), PointerTo(bucket(sides.now)), Type::kCounter)});
  }
  return buckets;
}

// Rows are sorted by the size of their change, and then by their value.
std::pair<double, double> Weight(const Sides& sides, Type type) {
  const auto change = segment::IsLevel(type) ? std::nullopt : ChangeOf(sides.before, sides.now);
  const SeriesSum* shown = sides.now != nullptr ? sides.now : sides.before;
  return {std::abs(RealOf(change.value_or(0.0))), shown != nullptr ? RealOf(NumberOf(*shown)) : 0};
}

}  // namespace

Table Comparison(const std::string& name, const FamilySum& before, const FamilySum& now,
                 size_t limit) {
  const std::optional<SeriesSum> absent_before = ValueOfAbsent(before);
  const std::optional<SeriesSum> absent_now = ValueOfAbsent(now);
  std::vector<Sides> order;
  for (const auto& [labels, value] : now.series) {
    const auto old = before.series.find(labels);
    order.push_back(
        {&labels, old == before.series.end() ? PointerTo(absent_before) : &old->second, &value});
  }
  for (const auto& [labels, value] : before.series) {
    if (!now.series.contains(labels)) order.push_back({&labels, &value, PointerTo(absent_now)});
  }
  std::ranges::stable_sort(order, std::greater(),
                           [&now](const Sides& sides) { return Weight(sides, now.type); });

  Table table{name, now.help, now.type, now.labels};
  table.more_rows = order.size() - std::min(order.size(), limit);
  order.resize(order.size() - table.more_rows);
  const std::optional<SeriesSum> total_before =
      HasTotal(name, now) ? TotalOf(before) : std::nullopt;
  const std::optional<SeriesSum> total_now = HasTotal(name, now) ? TotalOf(now) : std::nullopt;
  for (const Sides& sides : order) {
    Row& row = table.rows.emplace_back(
        Row{*sides.labels, FiguresOf(sides.before, sides.now, now.type), BucketsOf(now, sides)});
    PutShare(row.figures, Figure::kShareBefore, sides.before, total_before);
    PutShare(row.figures, Figure::kShareNow, sides.now, total_now);
  }
  table.total = FiguresOf(PointerTo(total_before), PointerTo(total_now), now.type);
  return table;
}

std::vector<Cost> CostsOf(const ReportInput& input) {
  std::vector<Cost> costs;
  const auto add = [&](std::string_view name, double RunCost::* member) {
    const auto amount_of = [member](const VmSum& sum) {
      return sum.cost ? std::optional(SeriesSum{.real = *sum.cost.*member}) : std::nullopt;
    };
    const std::optional<SeriesSum> before = amount_of(input.before);
    const std::optional<SeriesSum> now = amount_of(input.now);
    if (input.kind == Kind::kComparison && (before || now)) {
      costs.push_back(
          {name, FiguresOf(PointerTo(before), PointerTo(now), Type::kFractionalCounter)});
    } else if (now) {
      costs.push_back({name, {{Figure::kValue, now->real}}});
    }
  };
  add("wall_seconds", &RunCost::wall_seconds);
  add("cpu_seconds", &RunCost::cpu_seconds);
  add("peak_memory_bytes", &RunCost::peak_bytes);
  return costs;
}

}  // namespace vmpulse::report
