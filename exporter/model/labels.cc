#include "model/labels.h"

#include <algorithm>
#include <cstring>

#include "base/printable.h"

namespace vmpulse {
namespace {

// In the index, a label has the size of its name in one byte and the size of its value in two. If
// the latter is kCopyFollows, the value follows, after its size in four bytes.
constexpr uint16_t kCopyFollows = UINT16_MAX;

template <typename Size>
void AppendSize(std::string& index, size_t size) {
  const auto narrow = static_cast<Size>(size);
  index.append(reinterpret_cast<const char*>(&narrow), sizeof narrow);
}

template <typename Size>
size_t TakeSize(const char*& index) {
  Size size = 0;
  memcpy(&size, index, sizeof size);
  index += sizeof size;
  return size;
}

bool IsEscapedInText(char c) { return c == '"' || c == '\\' || c == '\n'; }

bool StandsInTextAsItIs(std::string_view value) {
  return std::ranges::all_of(value,
                             [](char c) { return c >= ' ' && c <= '~' && !IsEscapedInText(c); });
}

}  // namespace

void AppendLabel(std::string& out, std::string_view name, std::string_view value) {
  if (value.empty()) return;
  out.append(name).append("=\"");
  if (StandsInTextAsItIs(value)) {
    out.append(value);
  } else {
    AppendEscaped(out, Printable(value, Whitespace::kKeep));
  }
  out.append("\",");
}

LabelStore::Position LabelStore::Add(std::span<const Label> labels) {
  const size_t begin = bytes_.size();
  for (const auto& [name, value] : labels) AppendLabel(bytes_, name, value);
  const size_t text_size = bytes_.size() - begin;

  for (const auto& [name, given] : labels) {
    if (given.empty()) continue;
    std::string repaired;
    std::string_view value = given;
    if (!StandsInTextAsItIs(given)) value = repaired = Printable(given, Whitespace::kKeep);
    const bool needs_copy =
        value.size() >= kCopyFollows || std::ranges::any_of(value, IsEscapedInText);
    AppendSize<uint8_t>(bytes_, name.size());
    AppendSize<uint16_t>(bytes_, needs_copy ? kCopyFollows : value.size());
    if (!needs_copy) continue;
    AppendSize<uint32_t>(bytes_, value.size());
    bytes_.append(value);
  }
  return {static_cast<uint32_t>(begin), static_cast<uint32_t>(text_size)};
}

template <typename Visit>
const char* LabelsView::Walk(Visit visit) const {
  constexpr size_t kQuotingBytes = 2;  // =" before a value, and ", after it
  const char* const text_end = text_.data() + text_.size();
  const char* index = text_end;
  for (const char* text = text_.data(); text != text_end;) {
    const std::string_view name(text, TakeSize<uint8_t>(index));
    text += name.size() + kQuotingBytes;
    const size_t size = TakeSize<uint16_t>(index);
    std::string_view value;
    if (size == kCopyFollows) {
      const size_t copy_size = TakeSize<uint32_t>(index);
      value = {index, copy_size};
      index += copy_size;
      text += std::ranges::count_if(value, IsEscapedInText);  // their backslashes
    } else {
      value = {text, size};
    }
    text += value.size() + kQuotingBytes;
    visit(Label{name, value});
  }
  return index;
}

LabelStore::Position LabelStore::Add(LabelsView labels) {
  const size_t begin = bytes_.size();
  const char* const text = labels.text().data();
  bytes_.append(text, labels.Walk([](Label /*label*/) {}));
  return {static_cast<uint32_t>(begin), static_cast<uint32_t>(labels.text().size())};
}

std::vector<Label> LabelsView::Items() const {
  std::vector<Label> labels;
  Walk([&labels](Label label) { labels.push_back(label); });
  return labels;
}

Labels LabelsView::ToMap() const {
  Labels labels;
  Walk([&labels](Label label) { labels.emplace(label.name, label.value); });
  return labels;
}

}  // namespace vmpulse
