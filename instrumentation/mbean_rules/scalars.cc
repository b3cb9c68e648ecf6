#include "mbean_rules/scalars.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <initializer_list>
#include <limits>

#include "common/text.h"

namespace vmpulse::mbean_rules {
namespace {

constexpr double kInfinity = std::numeric_limits<double>::infinity();
constexpr double kNan = std::numeric_limits<double>::quiet_NaN();

bool IsOneOf(std::string_view text, std::initializer_list<std::string_view> words) {
  return std::ranges::find(words, text) != words.end();
}

// Removes a sign from the start of the text, and returns whether it was a minus.
bool TakeSign(std::string_view& text) {
  const bool is_negative = text.starts_with('-');
  if (is_negative || text.starts_with('+')) text.remove_prefix(1);
  return is_negative;
}

std::string WithoutUnderscores(std::string_view text) {
  std::string digits(text);
  std::erase(digits, '_');
  return digits;
}

// Reads a number without a sign. Like Java, it rounds one that is out of range to 0 or infinity.
std::optional<double> ParseMagnitude(std::string_view text, std::chars_format format) {
  if (text.empty() || std::string_view("-iInN").find(text[0]) != std::string_view::npos) return {};
  double number = 0;
  const char* begin = text.data();
  const auto [end, error] = std::from_chars(begin, begin + text.size(), number, format);
  if (end != begin + text.size()) return std::nullopt;
  if (error == std::errc()) return number;
  return text.find('-') == std::string_view::npos ? kInfinity : 0;
}

// Reads an integer without a sign. A long double holds every integer of 64 bits exactly.
std::optional<long double> ParseInteger(std::string_view text) {
  int base = text.starts_with('0') ? 8 : 10;
  if (text.starts_with("0b") || text.starts_with("0x")) {
    base = text[1] == 'b' ? 2 : 16;
    text.remove_prefix(2);
  }
  const std::string digits = WithoutUnderscores(text);
  if (digits.empty() || (base == 8 && digits == "0" && text != "0")) return std::nullopt;
  long double number = 0;
  for (const char& digit : digits) {
    const auto value = ParseNumber<unsigned>({&digit, 1}, base);
    if (!value) return std::nullopt;
    number = number * base + *value;
  }
  return number;
}

// Reads a number such as 1:30:00 or 1:30.5, whose parts count in sixties.
std::optional<long double> ParseSixties(std::string_view text) {
  const std::string fraction = WithoutUnderscores(After(text, "."));
  if (fraction.find_first_not_of("0123456789") != std::string::npos) return std::nullopt;
  text = text.substr(0, text.find('.'));
  if (text.ends_with(':')) return std::nullopt;
  const auto first = ParseNumber<uint64_t>(WithoutUnderscores(TakeUntil(text, ':')));
  if (!first) return std::nullopt;
  auto number = static_cast<long double>(*first);
  while (!text.empty()) {
    const std::string_view digits = TakeUntil(text, ':');
    const auto part = ParseNumber<unsigned>(digits);
    if (!part || *part > 59 || digits.size() > 2) return std::nullopt;
    number = number * 60 + *part;
  }
  return number + ParseNumber<double>("0." + fraction).value_or(0);
}

std::optional<Scalar> ResolveNumber(std::string_view text) {
  if (IsOneOf(text, {".nan", ".NaN", ".NAN"})) return kNan;
  const int sign = TakeSign(text) ? -1 : 1;
  if (IsOneOf(text, {".inf", ".Inf", ".INF"})) return sign * kInfinity;
  if (text.starts_with('_')) return std::nullopt;

  const bool has_point = text.find('.') != std::string_view::npos;
  const bool has_colon = text.find(':') != std::string_view::npos;
  if (has_colon && !has_point && text.starts_with('0')) return std::nullopt;
  if (const auto magnitude = has_colon ? ParseSixties(text) : ParseInteger(text)) {
    const long double number = sign * *magnitude;
    if (has_point || number < -0x1p63L || number >= 0x1p63L) return static_cast<double>(number);
    return static_cast<int64_t>(number);
  }
  const size_t exponent = text.find_first_of("eE");
  if (!has_point && exponent == std::string_view::npos) return std::nullopt;
  if (text.find('_', exponent) != std::string_view::npos) return std::nullopt;
  const auto magnitude = ParseMagnitude(WithoutUnderscores(text), std::chars_format::general);
  return magnitude ? std::optional<Scalar>(sign * *magnitude) : std::nullopt;
}

std::string DoubleToJavaText(double number) {
  if (std::isnan(number)) return "NaN";
  if (std::isinf(number)) return number < 0 ? "-Infinity" : "Infinity";
  const bool is_fixed = number == 0 || (std::abs(number) >= 1e-3 && std::abs(number) < 1e7);
  const auto format = is_fixed ? std::chars_format::fixed : std::chars_format::scientific;
  std::array<char, 32> buffer{};
  char* begin = buffer.data();
  std::string_view rest(begin, std::to_chars(begin, begin + buffer.size(), number, format).ptr);
  std::string text(TakeUntil(rest, 'e'));
  if (text.find('.') == std::string::npos) text += ".0";
  if (is_fixed) return text;
  text += TakeSign(rest) ? "E-" : "E";
  return text += rest.substr(rest.find_first_not_of('0'));
}

}  // namespace

Scalar ResolveScalar(std::string_view text) {
  if (IsOneOf(text, {"true", "True", "TRUE", "yes", "Yes", "YES", "on", "On", "ON"})) return true;
  if (IsOneOf(text, {"false", "False", "FALSE", "no", "No", "NO", "off", "Off", "OFF"}))
    return false;
  return ResolveNumber(text).value_or(std::string(text));
}

std::string ToJavaText(const Scalar& scalar) {
  if (const auto* flag = std::get_if<bool>(&scalar)) return *flag ? "true" : "false";
  if (const auto* integer = std::get_if<int64_t>(&scalar)) return std::to_string(*integer);
  if (const auto* number = std::get_if<double>(&scalar)) return DoubleToJavaText(*number);
  return std::get<std::string>(scalar);
}

std::optional<double> ParseJavaDouble(std::string_view text) {
  text = Trim(text);
  const int sign = TakeSign(text) ? -1 : 1;
  if (text == "NaN") return kNan;
  if (text == "Infinity") return sign * kInfinity;
  const bool is_hex = text.starts_with("0x") || text.starts_with("0X");
  if (is_hex && text.find_first_of("pP") == std::string_view::npos) return std::nullopt;
  if (!text.empty() && IsOneOf(text.substr(text.size() - 1), {"d", "D", "f", "F"})) {
    text.remove_suffix(1);
  }
  const auto magnitude = is_hex ? ParseMagnitude(text.substr(2), std::chars_format::hex)
                                : ParseMagnitude(text, std::chars_format::general);
  return magnitude ? std::optional(sign * *magnitude) : std::nullopt;
}

}  // namespace vmpulse::mbean_rules
