// Segments written byte by byte from docs/contributors/segment-format.md, with none of the writer's
// checks.
#ifndef VMPULSE_TESTS_SUPPORT_SEGMENTS_HAND_MADE_SEGMENT_H_
#define VMPULSE_TESTS_SUPPORT_SEGMENTS_HAND_MADE_SEGMENT_H_

#include <cstdint>
#include <cstring>
#include <string>
#include <vector>

namespace vmpulse::test {

template <typename T>
std::string BytesOf(T value) {
  return {reinterpret_cast<const char*>(&value), sizeof value};
}

template <typename T>
std::string Patched(std::string bytes, size_t offset, T value) {
  return bytes.replace(offset, sizeof value, BytesOf(value));
}

class HandMadeSegment {
 public:
  enum : uint16_t { kCounter = 1, kFractional, kGauge, kMaximum, kHistogram, kSummary, kInfo };
  static constexpr size_t kFirstRecord = 384;
  using Texts = std::vector<std::string>;
  struct View {
    uint32_t family;
    uint32_t first_cell;
    std::vector<Texts> axes;
  };

  explicit HandMadeSegment(const std::string& name = "made", uint32_t pid = 7)
      : bytes_(kFirstRecord, '\0') {
    bytes_.replace(0, 7, "VMPULSE").replace(128, name.size(), name);
    Set<uint32_t>(8, 0x01020304).Set<uint32_t>(12, 1).Set<uint32_t>(16, kFirstRecord);
    Set<uint64_t>(24, kFirstRecord).Set<uint64_t>(32, pid).Set(80, pid).Set<uint32_t>(88, 2);
  }

  template <typename T>
  HandMadeSegment& Set(size_t offset, T value) {
    bytes_.replace(offset, sizeof value, BytesOf(value));
    return *this;
  }

  HandMadeSegment& Record(uint32_t kind, std::string body) {
    body.resize((body.size() + 7) / 8 * 8);
    bytes_ += BytesOf(static_cast<uint32_t>(body.size() + 8)) + BytesOf(kind) + body;
    return Set<uint64_t>(24, bytes_.size());
  }

  HandMadeSegment& Family(uint16_t type, const std::string& name, const Texts& labels = {},
                          const std::vector<double>& bounds = {},
                          const std::string& help = "Help.") {
    std::string body = BytesOf(type) + BytesOf(static_cast<uint16_t>(labels.size())) +
                       BytesOf(static_cast<uint32_t>(bounds.size()));
    for (const double bound : bounds) body += BytesOf(bound);
    return Record(2, body + Strings({name, help}) + Strings(labels));
  }

  HandMadeSegment& Series(uint32_t family, uint32_t first_cell, const Texts& values = {}) {
    return Record(3, BytesOf(family) + BytesOf(first_cell) + Strings(values));
  }

  HandMadeSegment& Cells(uint32_t first_cell, const std::vector<uint64_t>& cells) {
    return Record(4, BytesOf(first_cell) + Numbers(cells));
  }

  HandMadeSegment& Table(uint32_t cell_count, const std::vector<View>& views) {
    std::string body = BytesOf(cell_count) + CountOf(views);
    for (const auto& [family, first_cell, axes] : views) {
      body += BytesOf(family) + BytesOf(first_cell) + CountOf(axes);
      for (const Texts& values : axes) body += CountOf(values) + Strings(values);
    }
    return Record(5, body);
  }

  HandMadeSegment& Copy(uint32_t table, const std::vector<uint64_t>& cells) {
    return Record(6, BytesOf(table) + Numbers(cells));
  }

  [[nodiscard]] const std::string& bytes() const { return bytes_; }

 private:
  static std::string CountOf(const auto& list) {
    return BytesOf(static_cast<uint32_t>(list.size()));
  }

  static std::string Numbers(const std::vector<uint64_t>& cells) {
    std::string bytes = CountOf(cells);
    for (const uint64_t cell : cells) bytes += BytesOf(cell);
    return bytes;
  }

  static std::string Strings(const Texts& texts) {
    std::string bytes;
    for (const std::string& text : texts)
      bytes += BytesOf(static_cast<uint16_t>(text.size())) + text;
    return bytes;
  }

  std::string bytes_;
};

}  // namespace vmpulse::test

#endif  // VMPULSE_TESTS_SUPPORT_SEGMENTS_HAND_MADE_SEGMENT_H_
