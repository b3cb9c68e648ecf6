// Values that a VM copies from elsewhere, such as a JVM's MBeans. Unlike the series of a MetricSet,
// they come and go, each has label names of its own, and a counter among them may fall.
#ifndef VMPULSE_MODEL_READINGS_H_
#define VMPULSE_MODEL_READINGS_H_

#include <bit>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "format/readings.h"

namespace vmpulse {

using segment::ReadingKind;

// The position of a label, with its value, in a LabelTexts.
using LabelId = uint32_t;

// Holds what AppendLabel gives for each of many labels. A broker has thousands of series for each
// topic, so keeping each label once takes a fraction of the memory of a LabelStore.
class LabelTexts {
 public:
  LabelId Add(std::string_view text) {
    bytes_.append(text);
    starts_.push_back(static_cast<uint32_t>(bytes_.size()));
    return static_cast<LabelId>(starts_.size() - 2);
  }

  [[nodiscard]] std::string_view At(LabelId id) const {
    return {bytes_.data() + starts_[id], starts_[id + 1] - starts_[id]};
  }

  [[nodiscard]] size_t SizeOf(std::span<const LabelId> ids) const {
    size_t size = 0;
    for (const LabelId id : ids) size += At(id).size();
    return size;
  }

  void ShrinkToFit() {
    bytes_.shrink_to_fit();
    starts_.shrink_to_fit();
  }

 private:
  std::string bytes_;
  std::vector<uint32_t> starts_ = {0};  // the last is the end of the last text
};

// Its name and labels are valid, it has at least one series, and no two have the same labels.
struct ReadingFamily {
  std::string name;
  std::string help;
  ReadingKind kind;
  std::set<std::string, std::less<>> label_names;  // of all its series together

  size_t series_count = 0;
  size_t first_value = 0;       // in the Readings
  size_t label_text_bytes = 0;  // of all its series
  // For each series in turn, the number of its labels and then their ids, sorted by name.
  std::vector<LabelId> labels;
};

struct Readings {
  // Calls `visit` with the labels and the value of the family's first `count` series. The value is
  // empty if the series is absent, and may be NaN or infinite.
  template <typename Visit>
  void ForEachSeries(const ReadingFamily& family, size_t count, Visit visit) const {
    const LabelId* next = family.labels.data();
    for (const uint64_t value : std::span(values).subspan(family.first_value, count)) {
      const std::span labels(next + 1, *next);
      next += 1 + labels.size();
      visit(labels, value == segment::kAbsentReading ? std::nullopt
                                                     : std::optional(std::bit_cast<double>(value)));
    }
  }

  std::vector<ReadingFamily> families;  // no two have the same name
  LabelTexts label_texts;
  std::vector<uint64_t> values;
  bool hides_jvm_families = false;

  // These count the series that the file has and `families` does not.
  size_t invalid_series = 0;
  size_t repeated_series = 0;
  size_t series_without_room = 0;
};

}  // namespace vmpulse

#endif  // VMPULSE_MODEL_READINGS_H_
