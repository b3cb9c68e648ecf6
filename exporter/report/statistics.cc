#include <algorithm>

#include "format/catalog.h"
#include "report/averages.h"
#include "report/tables.h"

namespace vmpulse::report {
namespace {

// Empty if the tally has no such counter.
const Family& CounterOf(const Tally& tally, std::string_view name) {
  static const Family kNone{Type::kCounter};
  const auto found = tally.families.find(name);
  return found == tally.families.end() ? kNone : found->second;
}

const Family& EventsOf(const Tally& tally, const std::string& amount) {
  const auto* const found = std::ranges::find_if(
      kAverages, [amount](const Average& average) { return amount == average.amount.name; });
  const bool has_average = found != kAverages.end() && !tally.unpaired.contains(amount);
  return CounterOf(tally, has_average ? found->events.name : "");
}

Number NumberAt(const Family& counter, std::string_view labels) {
  const auto found = counter.series.find(labels);
  return found == counter.series.end() ? Number() : NumberOf(found->second);
}

Figures FiguresOf(const Value& value, Type type) {
  if (type == Type::kGauge && value.lowest != value.real) {
    return {{Figure::kLowest, value.lowest}, {Figure::kHighest, value.real}};
  }
  if (!segment::HasSum(type)) return {{Figure::kValue, NumberOf(value)}};
  Figures figures = {{Figure::kCount, value.Count()}, {Figure::kSum, value.real}};
  PutRatio(figures, Figure::kAverage, value.real, value.Count());
  return figures;
}

std::vector<Bucket> BucketsOf(const Family& family, const Value& value) {
  std::vector<Bucket> buckets;
  if (family.type != Type::kHistogram) return buckets;
  const uint64_t total = value.Count();
  uint64_t so_far = 0;
  for (const uint64_t count : value.counts) {
    Figures figures = {{Figure::kCount, count}};
    PutRatio(figures, Figure::kShare, count, total);
    PutRatio(figures, Figure::kCumulative, so_far += count, total);
    buckets.push_back({BoundOf(family, buckets.size()), std::move(figures)});
  }
  return buckets;
}

// How often the first opcode of a pair ran at all.
Number ExecutionsOfFirst(const Tally& tally, const Labels& pair) {
  const auto first = pair.find("first");
  if (first == pair.end()) return {};
  return NumberAt(CounterOf(tally, catalog::vmpulse_opcode_executions_total.name),
                  RenderLabels({{"opcode", first->second}}));
}

}  // namespace

Table Statistics(const std::string& name, const Family& family, const Tally& tally, size_t limit) {
  const Family& events = EventsOf(tally, name);
  const bool is_pairs = name == catalog::vmpulse_opcode_pairs_total.name;
  const bool is_ranking = is_pairs || name == catalog::vmpulse_opcode_executions_total.name;
  const std::optional<Value> total = HasTotal(name, family) ? TotalOf(family) : std::nullopt;

  std::vector<const decltype(family.series)::value_type*> order;
  order.reserve(family.series.size());
  for (const auto& series : family.series) order.push_back(&series);
  std::ranges::stable_sort(order, std::greater(),
                           [](const auto* series) { return NumberOf(series->second); });
  order.resize(std::min(order.size(), limit));

  Table table{name, family.help, family.type, family.labels};
  table.more_rows = family.series.size() - order.size();
  double so_far = 0;
  for (const auto* series : order) {
    const auto& [labels, value] = *series;
    const Number number = NumberOf(value);
    Row& row = table.rows.emplace_back(
        Row{ParseLabels(labels), FiguresOf(value, family.type), BucketsOf(family, value)});
    PutRatio(row.figures, Figure::kAverage, number, NumberAt(events, labels));
    if (!total) continue;
    so_far += RealOf(number);
    PutRatio(row.figures, Figure::kShare, number, NumberOf(*total));
    if (is_ranking) PutRatio(row.figures, Figure::kCumulative, so_far, NumberOf(*total));
    if (is_pairs && !tally.unpaired.contains(name)) {
      PutRatio(row.figures, Figure::kOfFirst, number, ExecutionsOfFirst(tally, row.labels));
    }
  }
  if (total) {
    table.total = FiguresOf(*total, family.type);
    const Number all_events = NumberOf(TotalOf(events).value_or(Value()));
    PutRatio(table.total, Figure::kAverage, NumberOf(*total), all_events);
  }
  return table;
}

}  // namespace vmpulse::report
