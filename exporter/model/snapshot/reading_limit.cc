#include "model/snapshot/reading_limit.h"

#include <algorithm>
#include <optional>
#include <string>
#include <vector>

namespace vmpulse {
namespace {

// For the value and the punctuation. Few values take more, and most take far less.
constexpr size_t kBytesPerReadingLine = 16;

}  // namespace

ReadingCost CutLargestFamilies(std::span<ReadingSlice> slices, ReadingCost limit,
                               const Labels& constant_labels) {
  std::string constants;
  for (const auto& [name, value] : constant_labels) AppendLabel(constants, name, value);
  const auto line_bytes = [&constants](const ReadingSlice& slice) {
    return kBytesPerReadingLine + slice.family->name.size() + slice.entry->labels().text().size() +
           constants.size();
  };
  const auto fits = [limit](ReadingCost cost) {
    return cost.series <= limit.series && cost.bytes <= limit.bytes;
  };

  ReadingCost total;
  size_t largest = 0;
  for (const ReadingSlice& slice : slices) {
    total.series += slice.count;
    total.bytes += slice.count * line_bytes(slice) + slice.family->label_text_bytes;
    largest = std::max(largest, slice.count);
  }
  if (fits(total)) return total;

  std::vector<ReadingCost> by_rank(largest);  // the cost of every slice's first series, and so on
  for (const ReadingSlice& slice : slices) {
    auto rank = by_rank.begin();
    slice.ForEachSeries([&](std::span<const LabelId> labels, std::optional<double> /*value*/) {
      ++rank->series;
      rank++->bytes += line_bytes(slice) + slice.readings().label_texts.SizeOf(labels);
    });
  }
  ReadingCost kept;
  size_t count = 0;
  for (const ReadingCost& next : by_rank) {
    const ReadingCost with_next{kept.series + next.series, kept.bytes + next.bytes};
    if (!fits(with_next)) break;
    kept = with_next;
    ++count;
  }
  for (ReadingSlice& slice : slices) slice.count = std::min(slice.count, count);
  return kept;
}

}  // namespace vmpulse
