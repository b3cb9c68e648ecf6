#include <algorithm>

#include "report/tables.h"

namespace vmpulse::report {
namespace {

// A series in both runs. A side is null if its number is not known.
struct Sides {
  std::string_view labels;
  const Value* before;
  const Value* now;
};

// What a series that one run lacks stands for there. It is zero if the run counts such things and
// had room for all of them.
std::optional<Value> ValueOfAbsent(const Family& family) {
  const auto is_overflow = [](const auto& series) {
    return series.first.find("=\"" VMPULSE_OVERFLOW "\"") != std::string::npos;
  };
  if (segment::IsLevel(family.type) || family.series.empty() ||
      std::ranges::any_of(family.series, is_overflow)) {
    return std::nullopt;
  }
  return Value{.counts = std::vector<uint64_t>(family.series.begin()->second.counts.size())};
}

const Value* PointerTo(const std::optional<Value>& value) { return value ? &*value : nullptr; }

std::optional<Number> ChangeOf(const Value* before, const Value* now) {
  if (before == nullptr || now == nullptr) return std::nullopt;
  if (now->counts.empty()) return now->real - before->real;
  if (now->Count() >= before->Count()) return now->Count() - before->Count();
  int64_t fall = 0;
  if (__builtin_sub_overflow(now->Count(), before->Count(), &fall)) return std::nullopt;
  return fall;
}

Figures FiguresOf(const Value* before, const Value* now, Type type) {
  Figures figures;
  const auto put = [&](const Value* value, Figure figure, Figure average) {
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

std::vector<Bucket> BucketsOf(const Family& family, const Sides& sides) {
  std::vector<Bucket> buckets;
  for (size_t i = 0; family.type == Type::kHistogram && i <= family.bounds.size(); ++i) {
    const auto bucket = [i](const Value* value) {
      return value == nullptr ? std::nullopt : std::optional(Value{.counts = {value->counts[i]}});
    };
    buckets.push_back(
        {BoundOf(family, i),
         FiguresOf(PointerTo(bucket(sides.before)), PointerTo(bucket(sides.now)), Type::kCounter)});
  }
  return buckets;
}

// The largest change comes first, and failing that the largest number.
std::pair<double, double> Weight(const Sides& sides, Type type) {
  const auto change = segment::IsLevel(type) ? std::nullopt : ChangeOf(sides.before, sides.now);
  return {std::abs(RealOf(change.value_or(0.0))),
          RealOf(NumberOf(sides.now != nullptr ? *sides.now : *sides.before))};
}

}  // namespace

Table Comparison(const std::string& name, const Family& before, const Family& now, size_t limit) {
  const std::optional<Value> absent_before = ValueOfAbsent(before);
  const std::optional<Value> absent_now = ValueOfAbsent(now);
  std::vector<Sides> order;
  for (const auto& [labels, value] : now.series) {
    const auto old = before.series.find(labels);
    order.push_back(
        {labels, old == before.series.end() ? PointerTo(absent_before) : &old->second, &value});
  }
  for (const auto& [labels, value] : before.series) {
    if (!now.series.contains(labels)) order.push_back({labels, &value, PointerTo(absent_now)});
  }
  std::ranges::stable_sort(order, std::greater(),
                           [&now](const Sides& sides) { return Weight(sides, now.type); });

  Table table{name, now.help, now.type, now.labels};
  table.more_rows = order.size() - std::min(order.size(), limit);
  order.resize(order.size() - table.more_rows);
  for (const Sides& sides : order) {
    table.rows.push_back({ParseLabels(sides.labels), FiguresOf(sides.before, sides.now, now.type),
                          BucketsOf(now, sides)});
  }
  if (HasTotal(name, now)) {
    table.total = FiguresOf(PointerTo(TotalOf(before)), PointerTo(TotalOf(now)), now.type);
  }
  return table;
}

}  // namespace vmpulse::report
