#include "base/text.h"

#include <fmt/format.h>
#include <utf8.h>

#include <algorithm>
#include <map>

namespace vmpulse {
namespace {

void AppendHex(std::string& out, std::string_view bytes) {
  for (const char byte : bytes) out += fmt::format("\\x{:02x}", static_cast<unsigned char>(byte));
}

// The separators of lines and paragraphs, and the marks, embeddings, overrides and isolates of
// bidirectional text.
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

std::vector<std::string_view> Split(std::string_view text, std::string_view separators) {
  std::vector<std::string_view> pieces;
  while (!text.empty()) {
    const size_t length = std::min(text.find_first_of(separators), text.size());
    if (length > 0) pieces.push_back(text.substr(0, length));
    text.remove_prefix(std::min(length + 1, text.size()));
  }
  return pieces;
}

std::string_view Trim(std::string_view text) {
  constexpr std::string_view kBlanks = " \t\r\n";
  const size_t first = text.find_first_not_of(kBlanks);
  if (first == std::string_view::npos) return {};
  return text.substr(first, text.find_last_not_of(kBlanks) + 1 - first);
}

std::optional<std::chrono::milliseconds> ParseDuration(std::string_view text) {
  using std::chrono::milliseconds;
  static const std::map<std::string_view, milliseconds> kUnits = {{"ms", milliseconds(1)},
                                                                  {"s", std::chrono::seconds(1)},
                                                                  {"m", std::chrono::minutes(1)},
                                                                  {"h", std::chrono::hours(1)},
                                                                  {"d", std::chrono::days(1)}};
  const auto take = [&text](std::string_view characters) {
    const std::string_view rest = Trim(text);
    const std::string_view taken = rest.substr(0, rest.find_first_not_of(characters));
    text = rest.substr(taken.size());
    return taken;
  };
  milliseconds total{};
  if (text == "0") return total;
  while (!text.empty()) {
    const auto count = ParseNumber<double>(take("0123456789."));
    const auto unit = kUnits.find(take("dhms"));
    if (!count || unit == kUnits.end()) return std::nullopt;
    if (total + *count * unit->second > std::chrono::days(365)) return std::nullopt;
    total += round<milliseconds>(*count * unit->second);
  }
  return total;
}

}  // namespace vmpulse
