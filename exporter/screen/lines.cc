#include "screen/lines.h"

#include <utf8.h>

#include <cwchar>
#include <utility>

namespace vmpulse::screen {
namespace {

// In a locale that is not UTF-8, the C library knows no widths.
size_t WidthOfCharacter(uint32_t code) {
  const int width = code < 0x80 ? 1 : wcwidth(static_cast<wchar_t>(code));
  return width < 0 ? 1 : static_cast<size_t>(width);
}

}  // namespace

size_t WidthOf(std::string_view text) {
  size_t width = 0;
  for (const char* at = text.data(); at != text.data() + text.size();) {
    width += WidthOfCharacter(utf8::next(at, text.data() + text.size()));
  }
  return width;
}

std::string Cut(std::string text, size_t width) {
  if (WidthOf(text) <= width) return text;
  if (width == 0) return {};
  size_t used = 0;
  for (auto at = text.begin();;) {
    const auto start = at;
    used += WidthOfCharacter(utf8::next(at, text.end()));
    if (used >= width) return std::string(text.begin(), start) + "…";
  }
}

Line CutLine(Line line, size_t width) {
  for (Span& span : line) {
    span.text = Cut(std::move(span.text), width);
    width -= WidthOf(span.text);
  }
  return line;
}

std::string Left(std::string text, size_t width) {
  text = Cut(std::move(text), width);
  return text.append(width - WidthOf(text), ' ');
}

std::string Right(std::string text, size_t width) {
  text = Cut(std::move(text), width);
  return text.insert(0, width - WidthOf(text), ' ');
}

std::string PlainText(const Lines& lines) {
  std::string text;
  for (const Line& line : lines) {
    for (const Span& span : line) text += span.text;
    text.erase(text.find_last_not_of(' ') + 1);
    text += '\n';
  }
  return text;
}

}  // namespace vmpulse::screen
