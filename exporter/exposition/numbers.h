// Numbers as the exposition formats spell them, in every locale.
#ifndef VMPULSE_EXPOSITION_NUMBERS_H_
#define VMPULSE_EXPOSITION_NUMBERS_H_

#include <algorithm>
#include <charconv>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

namespace vmpulse {

inline constexpr size_t kMaxNumberBytes = 32;

// Each writes at most kMaxNumberBytes and returns the end.
inline char* WriteNumber(char* out, uint64_t number) {
  const auto low = static_cast<uint32_t>(number);
  if (low == number)
    return std::to_chars(out, out + kMaxNumberBytes, low).ptr;  // 32-bit division is faster
  return std::to_chars(out, out + kMaxNumberBytes, number).ptr;
}

// Writes the shortest text that reads back as the same number, with no exponent for a whole number.
inline char* WriteNumber(char* out, double number) {
  if (std::isnan(number)) return std::ranges::copy(std::string_view("NaN"), out).out;
  if (std::isinf(number)) {
    return std::ranges::copy(std::string_view(number > 0 ? "+Inf" : "-Inf"), out).out;
  }
  if (std::abs(number) < 0x1p63 && number == std::trunc(number)) {
    return std::to_chars(out, out + kMaxNumberBytes, static_cast<int64_t>(number)).ptr;
  }
  return std::to_chars(out, out + kMaxNumberBytes, number).ptr;
}

// Returns a bucket's bound in OpenMetrics' canonical form, "1.0" or "1e-05". Prometheus 3 rewrites
// bounds to it and Prometheus 2 stores them as they come, so only this form gives the same series
// in both.
inline std::string BoundText(double bound) {
  std::string text(kMaxNumberBytes, '\0');
  const char* end =
      std::to_chars(text.data(), text.data() + text.size(), bound + 0.0, std::chars_format::general)
          .ptr;
  text.resize(static_cast<size_t>(end - text.data()));
  if (text.find_first_of(".e") == std::string::npos) text += ".0";
  return text;
}

}  // namespace vmpulse

#endif  // VMPULSE_EXPOSITION_NUMBERS_H_
