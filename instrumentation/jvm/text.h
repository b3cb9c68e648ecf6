// Taking text apart.
#ifndef VMPULSE_JVM_TEXT_H_
#define VMPULSE_JVM_TEXT_H_

#include <algorithm>
#include <charconv>
#include <cstdint>
#include <optional>
#include <string_view>

namespace vmpulse::jvm {

// Removes and returns what stands before the first separator, or all if there is none.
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

// What follows the first `marker`. Empty if there is none.
inline std::string_view After(std::string_view text, std::string_view marker) {
  const size_t start = text.find(marker);
  return start == std::string_view::npos ? std::string_view() : text.substr(start + marker.size());
}

inline std::string_view Trimmed(std::string_view text) {
  constexpr std::string_view kSpace = " \t\r\n";
  text.remove_prefix(std::min(text.find_first_not_of(kSpace), text.size()));
  return text.substr(0, text.find_last_not_of(kSpace) + 1);
}

}  // namespace vmpulse::jvm

#endif  // VMPULSE_JVM_TEXT_H_
