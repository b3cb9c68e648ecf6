#include "jvm/mbeans/series/encoding.h"

#include <algorithm>

#include "format/readings.h"

namespace vmpulse::jvm::mbeans {
namespace {

template <typename Plain>
Plain TakeBytes(std::string_view& bytes) {
  Plain value{};
  bytes.copy(reinterpret_cast<char*>(&value), sizeof value);
  bytes.remove_prefix(sizeof value);
  return value;
}

std::string TakeText(std::string_view& bytes) {
  const auto size = TakeBytes<segment::StringLength>(bytes);
  std::string text(bytes.substr(0, size));
  bytes.remove_prefix(size);
  return text;
}

}  // namespace

void AppendText(std::string_view text, std::string& out) {
  size_t size = std::min(text.size(), segment::kMaxReadingTextBytes);
  while (size > 0 && size < text.size() && (text[size] & 0xc0) == 0x80) --size;
  AppendBytes(static_cast<segment::StringLength>(size), out);
  out.append(text.substr(0, size));
}

std::string EncodeLabels(const Labels& labels) {
  std::string bytes;
  AppendBytes(static_cast<segment::ReadingLabelCount>(labels.size()), bytes);
  for (const auto& [name, value] : labels) {
    AppendText(name, bytes);
    AppendText(value, bytes);
  }
  bytes.shrink_to_fit();
  return bytes;
}

Labels DecodeLabels(std::string_view bytes) {
  Labels labels(TakeBytes<segment::ReadingLabelCount>(bytes));
  for (auto& [name, value] : labels) {
    name = TakeText(bytes);
    value = TakeText(bytes);
  }
  return labels;
}

}  // namespace vmpulse::jvm::mbeans
