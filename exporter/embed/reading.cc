#include "embed/reading.h"

#include <algorithm>
#include <limits>

#include "exposition/writer.h"

namespace vmpulse::embed {
namespace {

vmpulse_type ExposedType(Type type) {
  if (type == Type::kCounter || type == Type::kFractionalCounter) return VMPULSE_COUNTER;
  if (type == Type::kHistogram) return VMPULSE_HISTOGRAM;
  return type == Type::kSummary ? VMPULSE_SUMMARY : VMPULSE_GAUGE;
}

}  // namespace

template <typename T>
const T* Reading::Keep(const std::vector<T>& items) {
  T* kept = std::pmr::polymorphic_allocator<T>(&memory_).allocate(items.size());
  std::ranges::copy(items, kept);
  return kept;
}

const char* Reading::KeepText(std::string_view text) {
  char* kept = static_cast<char*>(memory_.allocate(text.size() + 1, 1));
  *std::ranges::copy(text, kept).out = '\0';
  return kept;
}

Reading::Reading(const Snapshot& snapshot) : vmpulse_reading_v1{} {
  std::vector<vmpulse_read_family_v1> all;
  for (const auto& [name, slices] : snapshot.families()) {
    std::vector<vmpulse_read_series_v1> series;
    for (const Slice& slice : slices) {
      std::vector<vmpulse_read_label_v1> labels;
      AddLabels(slice.vm_labels, labels);
      const size_t vm_label_count = labels.size();
      slice.ForEachSeries([&](LabelsView own_labels, const Value& value) {
        if (!HasNumbers(value)) return;
        labels.resize(vm_label_count);
        AddLabels(own_labels, labels);
        vmpulse_read_series_v1& added = series.emplace_back(SeriesWith(*slice.family, value));
        added.labels = Keep(labels);
        added.label_count = labels.size();
      });
    }
    if (series.empty()) continue;
    const MetricFamily& family = *slices.front().family;
    all.push_back({KeepText(name), KeepText(EscapedHelp(family.help(), ExpositionFormat::kText)),
                   ExposedType(family.type()), Keep(series), series.size()});
  }
  families = Keep(all);
  family_count = all.size();
}

vmpulse_read_series_v1 Reading::SeriesWith(const MetricFamily& family, const Value& value) {
  if (const auto* count = std::get_if<uint64_t>(&value))
    return {.value = static_cast<double>(*count)};
  if (const auto* real = std::get_if<double>(&value)) return {.value = *real};

  const auto& [sum, count, counts] = std::get<Distribution>(value);
  std::vector<vmpulse_read_bucket_v1> buckets;
  if (family.type() == Type::kHistogram) {
    uint64_t so_far = 0;
    for (const double bound : family.bounds()) {
      so_far += counts[buckets.size()];
      buckets.push_back({bound, so_far});
    }
    buckets.push_back({std::numeric_limits<double>::infinity(), count});
  }
  return {.value = sum, .count = count, .buckets = Keep(buckets), .bucket_count = buckets.size()};
}

void Reading::AddLabels(LabelsView from, std::vector<vmpulse_read_label_v1>& labels) {
  for (const auto& [name, value] : from.Items())
    labels.push_back({KeepText(name), KeepText(value)});
}

}  // namespace vmpulse::embed
