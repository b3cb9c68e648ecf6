#include "model/merge.h"

#include <algorithm>
#include <bit>
#include <optional>
#include <set>
#include <tuple>
#include <vector>

namespace vmpulse {
namespace {

struct Entry {
  std::string_view labels;
  int rank;  // the lowest wins
  Type type;
  const uint64_t* cells;
  uint32_t ordinal;
};

int Rank(Source source, Type type) {
  if (source == Source::kProcess) return 0;
  return (source == Source::kSegment) == segment::IsLevel(type) ? 1 : 2;
}

MetricFamily EmptyFamily(std::span<const Contribution> contributions) {
  const MetricFamily& first = *contributions.front().family;
  Type type = first.type();
  std::set<std::string_view> names;
  for (const Contribution& contribution : contributions) {
    const MetricFamily& family = *contribution.family;
    names.insert(family.label_names().begin(), family.label_names().end());
    if (family.type() == Type::kFractionalCounter || family.type() == Type::kGauge) {
      type = family.type();
    }
  }
  return {first.name(), first.help(), type, std::vector(names.begin(), names.end()),
          first.bounds()};
}

std::vector<Entry> SortedEntries(std::span<const Contribution> contributions, size_t& dropped) {
  std::vector<Entry> entries;
  for (const auto& [source, family, set] : contributions) {
    if (family->bounds() != contributions.front().family->bounds()) {
      dropped += family->series().size() * family->samples_per_series();
      continue;
    }
    const auto middle = static_cast<std::ptrdiff_t>(entries.size());
    for (const Series& series : family->series()) {
      const uint64_t* cells = &set->cells[series.first_cell];
      if (segment::IsLevel(family->type()) && *cells == segment::kAbsent) continue;
      entries.push_back({family->LabelsOf(series), Rank(source, family->type()), family->type(),
                         cells, series.ordinal});
    }
    std::ranges::inplace_merge(entries, entries.begin() + middle, {}, [](const Entry& entry) {
      return std::tie(entry.labels, entry.rank);
    });
  }
  return entries;
}

std::optional<uint64_t> CombineLevels(std::span<const Entry> entries, Type type) {
  if (type == Type::kGauge && entries.size() > 1) return std::nullopt;
  const auto level = [](const Entry& entry) { return segment::DecodeLevel(*entry.cells); };
  return *std::ranges::max_element(entries, {}, level)->cells;
}

void AddCounts(std::span<const Entry> entries, Type type, std::span<uint64_t> sums) {
  const bool has_real = segment::FirstCellIsReal(type);
  double real = 0;
  for (const Entry& entry : entries) {
    real += segment::FirstCellIsReal(entry.type) ? std::bit_cast<double>(*entry.cells)
                                                 : static_cast<double>(*entry.cells);
    for (size_t i = has_real ? 1 : 0; i < sums.size(); ++i) sums[i] += entry.cells[i];
  }
  if (has_real) sums.front() = std::bit_cast<uint64_t>(real);
}

}  // namespace

MetricSet Merge(std::span<const Contribution> contributions, size_t& dropped) {
  MetricSet merged;
  MetricFamily& family = merged.families.emplace_back(EmptyFamily(contributions));
  const std::vector<Entry> entries = SortedEntries(contributions, dropped);

  for (auto first = entries.begin(); first != entries.end();) {
    const auto end = std::find_if(
        first, entries.end(), [&](const Entry& entry) { return entry.labels != first->labels; });
    const std::span winners(
        first, std::find_if(first, end, [&](const Entry& e) { return e.rank != first->rank; }));
    first = end;

    const size_t cell = merged.cells.size();
    if (!segment::IsLevel(family.type())) {
      merged.cells.resize(cell + family.cells_per_series());
      AddCounts(winners, family.type(), std::span(merged.cells).subspan(cell));
    } else if (const auto level = CombineLevels(winners, family.type())) {
      merged.cells.push_back(*level);
    } else {
      ++dropped;
      continue;
    }
    family.AddRendered(winners.front().labels, static_cast<uint32_t>(cell),
                       std::ranges::min(winners, {}, &Entry::ordinal).ordinal);
  }
  return merged;
}

}  // namespace vmpulse
