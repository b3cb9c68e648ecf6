#include "base/printable.h"

#include <fmt/format.h>
#include <utf8.h>

#include <algorithm>

namespace vmpulse {
namespace {

void AppendHex(std::string& out, std::string_view bytes) {
  for (const char byte : bytes) out += fmt::format("\\x{:02x}", static_cast<unsigned char>(byte));
}

// Whether the character changes how a line is laid out: a newline, a tab, Unicode's line and
// paragraph separators, or one of the controls of bidirectional text.
bool IsLayout(uint32_t code) {
  return code == '\n' || code == '\t' || code == 0x61c || code == 0x200e || code == 0x200f ||
         (code >= 0x2028 && code <= 0x202e) || (code >= 0x2066 && code <= 0x2069);
}

bool IsControl(uint32_t code, Whitespace whitespace) {
  if (IsLayout(code)) return whitespace == Whitespace::kEscape;
  return code < 0x20 || (code >= 0x7f && code < 0xa0);
}

}  // namespace

std::string Printable(std::string_view bytes, Whitespace whitespace) {
  if (std::ranges::all_of(bytes, [](char c) { return c >= ' ' && c <= '~'; })) {
    return std::string(bytes);
  }
  std::string out;
  out.reserve(bytes.size());
  const char* place = bytes.data();
  const char* const end = place + bytes.size();
  while (place != end) {
    const char* const valid_end = utf8::find_invalid(place, end);
    while (place != valid_end) {
      const char* const start = place;
      if (IsControl(utf8::unchecked::next(place), whitespace)) {
        AppendHex(out, {start, place});
      } else {
        out.append(start, place);
      }
    }
    if (place != end) AppendHex(out, {place++, 1});
  }
  return out;
}

void AppendEscaped(std::string& out, std::string_view printable) {
  for (const char c : printable) {
    if (c == '\\' || c == '"' || c == '\n') out += '\\';
    out += c == '\n' ? 'n' : c;
  }
}

}  // namespace vmpulse
