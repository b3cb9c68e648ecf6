// Splitting, trimming and parsing text.
#ifndef VMPULSE_COMMON_TEXT_H_
#define VMPULSE_COMMON_TEXT_H_

#include <algorithm>
#include <charconv>
#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

namespace vmpulse {

// Returns the non-empty pieces between any of the `separators`.
inline std::vector<std::string_view> Split(std::string_view text, std::string_view separators) {
  std::vector<std::string_view> pieces;
  while (!text.empty()) {
    const size_t length = std::min(text.find_first_of(separators), text.size());
    if (length > 0) pieces.push_back(text.substr(0, length));
    text.remove_prefix(std::min(length + 1, text.size()));
  }
  return pieces;
}

// Returns the text without the white space at either end.
constexpr std::string_view Trim(std::string_view text) {
  constexpr std::string_view kSpace = " \t\r\n";
  text.remove_prefix(std::min(text.find_first_not_of(kSpace), text.size()));
  text.remove_suffix(text.size() - (text.find_last_not_of(kSpace) + 1));
  return text;
}

// Returns what follows the first `marker`, or nothing if there is no marker.
inline std::string_view After(std::string_view text, std::string_view marker) {
  const size_t start = text.find(marker);
  return start == std::string_view::npos ? std::string_view() : text.substr(start + marker.size());
}

// Removes and returns what stands before the first separator, or all if there is no separator.
inline std::string_view TakeUntil(std::string_view& text, char separator) {
  const std::string_view taken = text.substr(0, text.find(separator));
  text.remove_prefix(std::min(taken.size() + 1, text.size()));
  return taken;
}

// Removes and returns the number that the text starts with.
inline std::optional<uint64_t> TakeNumber(std::string_view& text, int base = 10) {
  uint64_t number = 0;
  const char* begin = text.data();
  const auto [end, error] = std::from_chars(begin, begin + text.size(), number, base);
  if (error != std::errc()) return std::nullopt;
  text.remove_prefix(static_cast<size_t>(end - begin));
  return number;
}

// Reads the whole text as a number, whatever the locale. It is decimal unless a base is given.
template <typename Number, typename... Base>
std::optional<Number> ParseNumber(std::string_view text, Base... base) {
  Number number{};
  const char* begin = text.data();
  const char* end = begin + text.size();
  const auto [stop, error] = std::from_chars(begin, end, number, base...);
  return error == std::errc() && stop == end ? std::optional(number) : std::nullopt;
}

// Converts an ASCII letter to lower case, whatever the locale.
constexpr char ToLower(char c) {
  return c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
}

constexpr bool EqualsIgnoringCase(std::string_view a, std::string_view b) {
  return std::ranges::equal(a, b, {}, ToLower, ToLower);
}

}  // namespace vmpulse

#endif  // VMPULSE_COMMON_TEXT_H_
