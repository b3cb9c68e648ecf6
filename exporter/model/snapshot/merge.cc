#include "model/snapshot/merge.h"

#include <algorithm>
#include <cmath>
#include <set>
#include <utility>
#include <vector>

namespace vmpulse {
namespace {

struct Entry {
  LabelsView labels;
  int priority;
  Value value;
  uint32_t ordinal;
};

int PriorityOf(const Contribution& contribution) {
  const Source& source = *contribution.source;
  return segment::IsLevel(contribution.family->type()) ? source.gauge_priority
                                                       : source.counter_priority;
}

auto LabelTextIn(const MetricFamily& family) {
  return [&family](const Series& series) { return family.LabelsOf(series).text(); };
}

bool Overrides(const Contribution& winner, const Contribution& other) {
  const MetricFamily& ours = *winner.family;
  const MetricFamily& theirs = *other.family;
  return PriorityOf(winner) > PriorityOf(other) && ours.type() == theirs.type() &&
         ours.bounds() == theirs.bounds() && ours.label_names() == theirs.label_names() &&
         ours.help() == theirs.help() &&
         std::ranges::includes(ours.series(), theirs.series(), {}, LabelTextIn(ours),
                               LabelTextIn(theirs));
}

// Returns a family with no series, all the label names of the contributions, and their widest type.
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

// Sorted by labels, and then with the highest priority first.
std::vector<Entry> SortedEntries(std::span<const Contribution> contributions, size_t& dropped) {
  std::vector<Entry> entries;
  for (const Contribution& contribution : contributions) {
    const auto& [source, family, metrics] = contribution;
    if (family->bounds() != contributions.front().family->bounds()) {
      dropped += family->series().size() * family->samples_per_series();
      continue;
    }
    const int priority = PriorityOf(contribution);
    const auto middle = static_cast<std::ptrdiff_t>(entries.size());
    for (const Series& series : family->series()) {
      const Value value = metrics->ValueOf(*family, series);
      if (std::holds_alternative<Absent>(value)) continue;
      entries.push_back({family->LabelsOf(series), priority, value, series.ordinal});
    }
    std::ranges::inplace_merge(entries, entries.begin() + middle, {}, [](const Entry& entry) {
      return std::pair(entry.labels.text(), -entry.priority);
    });
  }
  return entries;
}

double Largest(std::span<const Entry> entries) {
  const auto level = [](const Entry& entry) { return std::get<double>(entry.value); };
  return level(*std::ranges::max_element(entries, {}, level));
}

// If any of the values is out of range, so is the sum. `counts` must have the family's size.
Numbers AddUp(std::span<const Entry> entries, std::span<uint64_t> counts) {
  std::ranges::fill(counts, 0);
  double real = 0;
  for (const Entry& entry : entries) {
    if (!HasNumbers(entry.value)) return {std::nan(""), counts};
    const Numbers numbers = NumbersOf(entry.value);
    real += numbers.real;
    if (counts.empty() && !numbers.counts.empty()) {
      real += static_cast<double>(numbers.counts.front());  // an integer among fractional counters
    }
    for (size_t i = 0; i < counts.size(); ++i) counts[i] += numbers.counts[i];
  }
  return {real, counts};
}

}  // namespace

const Contribution* SoleWinner(std::span<const Contribution> contributions) {
  const Contribution& best = *std::ranges::max_element(contributions, {}, PriorityOf);
  if (best.family->has_duplicates()) return nullptr;
  if (contributions.size() == 1) return &best;
  const auto is_absent = [&best](const Series& series) {
    return std::holds_alternative<Absent>(best.metrics->ValueOf(*best.family, series));
  };
  const auto loses = [&best](const Contribution& other) {
    return &other == &best || Overrides(best, other);
  };
  return std::ranges::all_of(contributions, loses) &&
                 std::ranges::none_of(best.family->series(), is_absent)
             ? &best
             : nullptr;
}

MetricSet Merge(std::span<const Contribution> contributions, size_t& dropped) {
  MetricSet merged;
  MetricFamily& family = merged.families.emplace_back(EmptyFamily(contributions));
  const Type type = family.type();
  const std::vector<Entry> entries = SortedEntries(contributions, dropped);
  std::vector<uint64_t> counts(family.cells_per_series() - (type == Type::kCounter ? 0 : 1));

  for (auto first = entries.begin(); first != entries.end();) {
    const auto has_other_labels = [&](const Entry& entry) {
      return entry.labels.text() != first->labels.text();
    };
    const auto has_lower_priority = [&](const Entry& entry) {
      return entry.priority < first->priority;
    };
    const auto end = std::find_if(first, entries.end(), has_other_labels);
    const std::span winners(first, std::find_if(first, end, has_lower_priority));
    first = end;

    if (type == Type::kGauge && winners.size() > 1) {
      ++dropped;
      continue;
    }
    family.Add(winners.front().labels, static_cast<uint32_t>(merged.cells.size()),
               std::ranges::min(winners, {}, &Entry::ordinal).ordinal);
    EncodeValue(type, segment::IsLevel(type) ? Numbers{Largest(winners)} : AddUp(winners, counts),
                merged.cells);
  }
  return merged;
}

}  // namespace vmpulse
