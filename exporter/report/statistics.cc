#include <algorithm>

#include "format/catalog.h"
#include "report/averages.h"
#include "report/opcodes.h"
#include "report/tables.h"

namespace vmpulse::report {
namespace {

// Returns an empty family if the sum has no such counter.
const FamilySum& CounterOf(const VmSum& sum, std::string_view name) {
  static const FamilySum kNone{Type::kCounter};
  const auto found = sum.families.find(name);
  return found == sum.families.end() ? kNone : found->second;
}

const FamilySum& EventsOf(const VmSum& sum, const std::string& amount) {
  const auto* const found = std::ranges::find_if(
      kAverages, [amount](const Average& average) { return amount == average.amount.name; });
  const bool has_average = found != kAverages.end() && !sum.unpaired.contains(amount);
  return CounterOf(sum, has_average ? found->events.name : "");
}

Number NumberAt(const FamilySum& counter, const Labels& labels) {
  const auto found = counter.series.find(labels);
  return found == counter.series.end() ? Number() : NumberOf(found->second);
}

Figures FiguresOf(const SeriesSum& value, Type type) {
  if (type == Type::kGauge && value.lowest != value.real) {
    return {{Figure::kLowest, value.lowest}, {Figure::kHighest, value.real}};
  }
  if (value.change) return {{Figure::kValue, value.real}, {Figure::kChange, *value.change}};
  if (!segment::HasSum(type)) return {{Figure::kValue, NumberOf(value)}};
  Figures figures = {{Figure::kCount, value.Count()}, {Figure::kSum, value.real}};
  PutRatio(figures, Figure::kAverage, value.real, value.Count());
  return figures;
}

std::vector<Bucket> BucketsOf(const FamilySum& family, const SeriesSum& value) {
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

// Returns how often the first opcode of a pair ran, whatever followed it.
Number ExecutionsOfFirst(const VmSum& sum, const Labels& pair) {
  const auto first = pair.find("first");
  if (first == pair.end()) return {};
  return NumberAt(CounterOf(sum, catalog::vmpulse_opcode_executions_total.name),
                  {{"opcode", first->second}});
}

}  // namespace

Table Statistics(const std::string& name, const FamilySum& family, const VmSum& sum, size_t limit,
                 bool by_weight) {
  const FamilySum& events = EventsOf(sum, name);
  const bool is_ranking = IsOfOpcodes(name);
  const bool is_pairs = is_ranking && name != catalog::vmpulse_opcode_executions_total.name;
  const auto size_of = [by_weight](const SeriesSum& value) {
    return by_weight ? Number(value.weight) : NumberOf(value);
  };
  const std::optional<SeriesSum> total = HasTotal(name, family) ? TotalOf(family) : std::nullopt;

  std::vector<const decltype(family.series)::value_type*> order;
  order.reserve(family.series.size());
  for (const auto& series : family.series) order.push_back(&series);
  std::ranges::stable_sort(order, std::greater(),
                           [&](const auto* series) { return size_of(series->second); });
  order.resize(std::min(order.size(), limit));

  Table table{name, family.help, family.type, family.labels};
  table.more_rows = family.series.size() - order.size();
  double so_far = 0;
  for (const auto* series : order) {
    const auto& [labels, value] = *series;
    const Number number = NumberOf(value);
    Row& row = table.rows.emplace_back(
        Row{labels, FiguresOf(value, family.type), BucketsOf(family, value)});
    PutRatio(row.figures, Figure::kAverage, number, NumberAt(events, labels));
    if (!total) continue;
    so_far += RealOf(size_of(value));
    PutRatio(row.figures, Figure::kShare, size_of(value), size_of(*total));
    if (is_ranking) PutRatio(row.figures, Figure::kCumulative, so_far, size_of(*total));
    if (is_pairs && !sum.unpaired.contains(name)) {
      PutRatio(row.figures, Figure::kOfFirst, number, ExecutionsOfFirst(sum, row.labels));
    }
  }
  if (total) {
    table.total = FiguresOf(*total, family.type);
    const Number all_events = NumberOf(TotalOf(events).value_or(SeriesSum()));
    PutRatio(table.total, Figure::kAverage, NumberOf(*total), all_events);
  }
  return table;
}

}  // namespace vmpulse::report
