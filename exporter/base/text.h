// Making any bytes safe to show, and taking text apart.
#ifndef VMPULSE_BASE_TEXT_H_
#define VMPULSE_BASE_TEXT_H_

#include <charconv>
#include <chrono>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace vmpulse {

// Of newline and tab, and of the characters that break or reorder a line of Unicode.
enum class Whitespace { kEscape, kKeep };

// Valid UTF-8 in which control characters and stray bytes are spelled \xNN.
std::string Printable(std::string_view bytes, Whitespace whitespace = Whitespace::kEscape);

// Escapes backslash, double quote and newline, as both a label value and a JSON string need.
void AppendEscaped(std::string& out, std::string_view printable);

// The non-empty pieces between any of the `separators`.
std::vector<std::string_view> Split(std::string_view text, std::string_view separators);

std::string_view Trim(std::string_view text);

// As in "90s", "1.5s" or "1h30m", up to a year.
std::optional<std::chrono::milliseconds> ParseDuration(std::string_view text);
inline constexpr std::string_view kExpectedDuration =
    "expected a duration of up to 365d with its unit, such as 500ms, 90s, 5m or 1h30m";

// The whole text as a number, whatever the locale. It is decimal unless a base is given.
template <typename Number, typename... Base>
std::optional<Number> ParseNumber(std::string_view text, Base... base) {
  Number number{};
  const char* begin = text.data();
  const char* end = begin + text.size();
  const auto [stop, error] = std::from_chars(begin, end, number, base...);
  return error == std::errc() && stop == end ? std::optional(number) : std::nullopt;
}

}  // namespace vmpulse

#endif  // VMPULSE_BASE_TEXT_H_
