// Readings written byte by byte from docs/contributors/segment-format.md, with none of the agent's
// checks.
#ifndef VMPULSE_TESTS_SUPPORT_SEGMENTS_HAND_MADE_READINGS_H_
#define VMPULSE_TESTS_SUPPORT_SEGMENTS_HAND_MADE_READINGS_H_

#include <bit>
#include <cstdint>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "support/segments/hand_made_segment.h"

namespace vmpulse::test {

class HandMadeGeneration {
 public:
  enum : uint32_t { kCounter = 1, kGauge, kUntyped };
  using LabelList = std::vector<std::pair<std::string, std::string>>;

  // Where Segment puts the pointer and the generation.
  static constexpr size_t kPointer = HandMadeSegment::kFirstRecord + 8;
  static constexpr uint32_t kOffset = kPointer + 8;

  explicit HandMadeGeneration(uint64_t id = 1, uint32_t flags = 0) : id_(id), flags_(flags) {}

  HandMadeGeneration& Family(uint32_t kind, const std::string& name,
                             const std::string& help = "Help.") {
    count_offset_ = text_.size() + sizeof kind;
    text_ += BytesOf(kind) + BytesOf(uint32_t{0}) + String(name) + String(help);
    ++family_count_;
    series_in_family_ = 0;
    return *this;
  }

  // Adds a series to the last family. Without a value it is absent.
  HandMadeGeneration& Series(std::optional<double> value, const LabelList& labels = {}) {
    text_ += BytesOf(static_cast<uint16_t>(labels.size()));
    for (const auto& [name, text] : labels) text_.append(String(name)).append(String(text));
    text_.replace(count_offset_, sizeof series_in_family_, BytesOf(++series_in_family_));
    values_ += BytesOf(value ? std::bit_cast<uint64_t>(*value) : ~uint64_t{0});
    return *this;
  }

  // The array that `sequence` selects has the values, and the other has zeros.
  [[nodiscard]] std::string Bytes(uint32_t sequence = 0) const {
    const std::string zeros(values_.size(), '\0');
    const auto size = static_cast<uint32_t>(24 + 2 * values_.size() + text_.size());
    return BytesOf(id_) + BytesOf(size) + BytesOf(flags_) + BytesOf(family_count_) +
           BytesOf(series_count()) + (sequence % 2 == 0 ? values_ + zeros : zeros + values_) +
           text_;
  }

  // A whole file, in which `segment` is followed by a record of readings and by this generation.
  [[nodiscard]] std::string Segment(HandMadeSegment segment = HandMadeSegment()) const {
    const auto offset = static_cast<uint32_t>(segment.bytes().size() + 16);
    return segment.Record(7, BytesOf(offset) + BytesOf(uint32_t{0})).bytes() + Bytes();
  }

  [[nodiscard]] uint32_t series_count() const { return static_cast<uint32_t>(values_.size() / 8); }

 private:
  static std::string String(const std::string& text) {
    return BytesOf(static_cast<uint16_t>(text.size())) + text;
  }

  uint64_t id_;
  uint32_t flags_;
  uint32_t family_count_ = 0;
  uint32_t series_in_family_ = 0;
  size_t count_offset_ = 0;  // in text_, of the last family's count
  std::string values_;
  std::string text_;
};

// The header of the second segment of the VM that HandMadeSegment(name, pid) stands for.
inline HandMadeSegment SecondSegment(const std::string& name = "made", uint32_t pid = 7,
                                     uint64_t instance = 1'000'000) {
  return HandMadeSegment(name, pid).Set<uint64_t>(32, instance + pid);
}

}  // namespace vmpulse::test

#endif  // VMPULSE_TESTS_SUPPORT_SEGMENTS_HAND_MADE_READINGS_H_
