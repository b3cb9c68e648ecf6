#include "embed/reading.h"

#include <algorithm>
#include <limits>
#include <string>

#include "exposition/values.h"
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
      const size_t shared = labels.size();
      ForEachSeries(slice, [&](std::string_view rendered, const uint64_t* cells) {
        auto one = Values(*slice.family, cells);
        if (!one) return;
        labels.resize(shared);
        AddLabels(rendered, labels);
        one->labels = Keep(labels);
        one->label_count = labels.size();
        series.push_back(*one);
      });
    }
    if (series.empty()) continue;
    const MetricFamily& family = *slices.front().family;
    all.push_back({KeepText(name), KeepText(EscapedHelp(family, Format::kText)),
                   ExposedType(family.type()), Keep(series), series.size()});
  }
  families = Keep(all);
  family_count = all.size();
}

std::optional<vmpulse_read_series_v1> Reading::Values(const MetricFamily& family,
                                                      const uint64_t* cells) {
  const Type type = family.type();
  if (type == Type::kCounter) return {{.value = static_cast<double>(*cells)}};
  const auto value = segment::HasSum(type) ? Amount(*cells) : RealValue(type, *cells);
  const std::span counts(cells + 1, family.cells_per_series() - 1);
  const auto total = Total(counts);
  if (!value || !total) return std::nullopt;

  std::vector<vmpulse_read_bucket_v1> buckets;
  if (type == Type::kHistogram) {
    uint64_t so_far = 0;
    for (const double bound : family.bounds()) {
      so_far += counts[buckets.size()];
      buckets.push_back({bound, so_far});
    }
    buckets.push_back({std::numeric_limits<double>::infinity(), *total});
  }
  return {
      {.value = *value, .count = *total, .buckets = Keep(buckets), .bucket_count = buckets.size()}};
}

// The reverse of AppendLabel.
void Reading::AddLabels(std::string_view rendered, std::vector<vmpulse_read_label_v1>& labels) {
  while (!rendered.empty()) {
    const size_t equals = rendered.find('=');
    std::string value;
    size_t at = equals + 2;
    for (; rendered[at] != '"'; ++at) {
      const bool is_escape = rendered[at] == '\\';
      if (is_escape) ++at;
      value += is_escape && rendered[at] == 'n' ? '\n' : rendered[at];
    }
    labels.push_back({KeepText(rendered.substr(0, equals)), KeepText(value)});
    rendered.remove_prefix(at + 2);
  }
}

}  // namespace vmpulse::embed
