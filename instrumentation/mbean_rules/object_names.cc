#include "mbean_rules/object_names.h"

#include <set>
#include <stdexcept>

#include "common/text.h"

namespace vmpulse::mbean_rules {
namespace {

bool HasAnyOf(std::string_view text, std::string_view characters) {
  return text.find_first_of(characters) != std::string_view::npos;
}

// Removes a property's value from the text, and returns whether it has a wildcard.
bool TakePropertyValue(std::string_view& text) {
  if (!text.starts_with('"')) {
    const std::string_view value = text.substr(0, text.find(','));
    if (HasAnyOf(value, "=:\"\n"))
      throw std::invalid_argument("a value with =, : or \" needs quotes");
    text.remove_prefix(value.size());
    return HasAnyOf(value, "*?");
  }
  bool has_wildcard = false;
  for (size_t i = 1; i < text.size() && text[i] != '\n'; ++i) {
    if (text[i] == '"') {
      text.remove_prefix(i + 1);
      return has_wildcard;
    }
    has_wildcard = has_wildcard || text[i] == '*' || text[i] == '?';
    if (text[i] != '\\') continue;
    if (!HasAnyOf(text.substr(++i, 1), "\\?*\"n")) {
      throw std::invalid_argument("a quoted value has a \\ that escapes nothing");
    }
  }
  throw std::invalid_argument("a quote is never closed");
}

void ReadProperties(std::string_view text, ObjectNameReading& reading) {
  std::set<std::string_view> keys;
  for (bool is_last = false; !is_last;) {
    // Java allows a comma at the end only after this wildcard.
    if (text == "*" || text.starts_with("*,")) {
      if (!keys.insert(TakeUntil(text, ',')).second) throw std::invalid_argument("* occurs twice");
      reading.has_wildcard = true;
      is_last = text.empty();
      continue;
    }
    const bool has_value = HasAnyOf(text, "=");
    const std::string_view key = TakeUntil(text, '=');
    if (!has_value || key.empty() || HasAnyOf(key, "*?,:\n")) {
      throw std::invalid_argument(
          "each property must be KEY=VALUE or *, with no wildcard in a key");
    }
    if (!keys.insert(key).second) throw std::invalid_argument("a key occurs twice");
    reading.has_padded_key = reading.has_padded_key || Trim(key) != key;
    if (TakePropertyValue(text)) reading.has_wildcard = true;
    is_last = text.empty();
    // After a quoted value, Java takes any character for a comma. This follows it only for ASCII.
    if (is_last || (text[0] & 0x80) != 0) return;
    text.remove_prefix(1);
  }
}

}  // namespace

ObjectNameReading ReadObjectName(std::string_view name) {
  if (name.empty()) return {.has_wildcard = true};  // Java reads it as "*:*".
  if (!HasAnyOf(name, ":")) return {"it has no colon. For a whole domain, write DOMAIN:*"};
  const std::string_view domain = TakeUntil(name, ':');
  if (HasAnyOf(domain, "\n")) return {"its domain has a line break"};
  ObjectNameReading reading = {.has_wildcard = HasAnyOf(domain, "*?")};
  try {
    ReadProperties(name, reading);
  } catch (const std::invalid_argument& error) {
    reading.error = error.what();
  }
  return reading;
}

}  // namespace vmpulse::mbean_rules
