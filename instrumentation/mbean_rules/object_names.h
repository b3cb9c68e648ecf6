// The syntax of javax.management.ObjectName.
#ifndef VMPULSE_MBEAN_RULES_OBJECT_NAMES_H_
#define VMPULSE_MBEAN_RULES_OBJECT_NAMES_H_

#include <optional>
#include <string>
#include <string_view>

namespace vmpulse::mbean_rules {

struct ObjectNameReading {
  std::optional<std::string> error;  // Every JVM refuses such a name.
  bool has_wildcard = false;
  bool has_padded_key = false;  // as in "a:b=c, d=e", whose second key is " d"
};

ObjectNameReading ReadObjectName(std::string_view name);

}  // namespace vmpulse::mbean_rules

#endif  // VMPULSE_MBEAN_RULES_OBJECT_NAMES_H_
