#include "jvm/mbeans/series/own_series.h"

#include <algorithm>
#include <memory>

#include "format/family_spec.h"
#include "jvm/mbeans/series/encoding.h"

namespace vmpulse::jvm::mbeans {

void OwnSeries::Add(const vmpulse_family_spec& family, double value,
                    std::initializer_list<std::string_view> label_values) {
  const segment::Type type = segment::TypeOf(family);
  const Heading heading{
      std::string(segment::Stem(family.name, type)), family.help,
      segment::IsLevel(type) ? segment::ReadingKind::kGauge : segment::ReadingKind::kCounter};
  Labels labels;
  for (const std::string_view text : label_values) {
    labels.emplace_back(segment::LabelsOf(family)[labels.size()].name, text);
  }
  std::ranges::sort(labels);
  const Series series{std::make_shared<const Heading>(heading), EncodeLabels(labels), ""};
  entries_.push_back({std::make_shared<const Series>(series), value});
}

bool OwnSeries::HasSameSeries(const OwnSeries& other) const {
  return std::ranges::equal(entries_, other.entries_, [](const Entry& a, const Entry& b) {
    return *a.series->heading == *b.series->heading && a.series->labels == b.series->labels;
  });
}

}  // namespace vmpulse::jvm::mbeans
