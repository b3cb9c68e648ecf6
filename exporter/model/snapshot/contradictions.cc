#include "model/snapshot/contradictions.h"

#include <algorithm>
#include <array>
#include <map>
#include <set>
#include <string_view>
#include <vector>

#include "format/vocabulary.h"

namespace vmpulse {
namespace {

// Where these families have series with the same labels, none is greater than a later one.
using Ascending = std::array<std::string_view, 3>;

constexpr std::array kAscending = std::to_array<Ascending>({
    {vocabulary::jvm_memory_used_bytes.name, vocabulary::jvm_memory_committed_bytes.name,
     vocabulary::jvm_memory_max_bytes.name},
    {vocabulary::jvm_memory_pool_used_bytes.name, vocabulary::jvm_memory_pool_committed_bytes.name,
     vocabulary::jvm_memory_pool_max_bytes.name},
    {vocabulary::jvm_memory_pool_collection_used_bytes.name,
     vocabulary::jvm_memory_pool_collection_committed_bytes.name,
     vocabulary::jvm_memory_pool_collection_max_bytes.name},
    {vocabulary::jvm_threads_daemon.name, vocabulary::jvm_threads_current.name,
     vocabulary::jvm_threads_peak.name},
});

// The label text of the series that each slice must lose.
using Contradicted = std::map<Slice*, std::set<std::string_view>>;

Slice* FindSlice(std::span<Slice> slices, std::string_view name) {
  const auto name_of = [](const Slice& slice) -> std::string_view { return slice.family->name(); };
  const auto found = std::ranges::lower_bound(slices, name, {}, name_of);
  return found != slices.end() && name_of(*found) == name ? &*found : nullptr;
}

void FindContradictions(Slice& lower, Slice& upper, Contradicted& contradicted) {
  const std::vector<Series>& bounds = upper.family->series();
  const auto text_of = [&upper](const Series& series) {
    return upper.family->LabelsOf(series).text();
  };
  lower.ForEachSeries([&](LabelsView labels, const Value& value) {
    const auto series = std::ranges::lower_bound(bounds, labels.text(), {}, text_of);
    if (series == bounds.end() || text_of(*series) != labels.text()) return;
    const Value bound = upper.metrics->ValueOf(*upper.family, *series);
    const auto* low = std::get_if<double>(&value);
    const auto* high = std::get_if<double>(&bound);
    // A maximum of -1 means that there is no limit.
    if (low == nullptr || high == nullptr || *high < 0 || *low <= *high) return;
    contradicted[&lower].insert(labels.text());
    contradicted[&upper].insert(labels.text());
  });
}

void CopyWithout(const std::set<std::string_view>& label_texts, Slice& slice, MetricSet& copy) {
  const MetricFamily& source = *slice.family;
  const std::vector<std::string_view> names(source.label_names().begin(),
                                            source.label_names().end());
  MetricFamily& family =
      copy.families.emplace_back(source.name(), source.help(), source.type(), names);
  for (const Series& series : source.series()) {
    if (label_texts.contains(source.LabelsOf(series).text())) continue;
    family.Add(source.LabelsOf(series), static_cast<uint32_t>(copy.cells.size()), series.ordinal);
    copy.cells.push_back(slice.metrics->cells[series.first_cell]);
  }
  slice.family = &family;
  slice.metrics = &copy;
}

}  // namespace

void LeaveOutContradictions(std::span<Slice> slices, std::deque<MetricSet>& storage) {
  Contradicted contradicted;
  for (const Ascending& names : kAscending) {
    std::vector<Slice*> earlier;
    for (const std::string_view name : names) {
      Slice* upper = FindSlice(slices, name);
      if (upper == nullptr) continue;
      for (Slice* lower : earlier) FindContradictions(*lower, *upper, contradicted);
      earlier.push_back(upper);
    }
  }
  for (const auto& [slice, label_texts] : contradicted) {
    CopyWithout(label_texts, *slice, storage.emplace_back());
  }
}

}  // namespace vmpulse
