// Unquoted values as YAML 1.1 types them, which jmx_exporter follows, and numbers as Java writes
// them.
#ifndef VMPULSE_MBEAN_RULES_SCALARS_H_
#define VMPULSE_MBEAN_RULES_SCALARS_H_

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <variant>

namespace vmpulse::mbean_rules {

using Scalar = std::variant<bool, int64_t, double, std::string>;

// So `on` is true, `010` is 8, and `1:30` is 90. An integer beyond 64 bits becomes a double.
Scalar ResolveScalar(std::string_view text);

// Returns what Java's String.valueOf does.
std::string ToJavaText(const Scalar& scalar);

// Reads what Java's Double.valueOf does.
std::optional<double> ParseJavaDouble(std::string_view text);

}  // namespace vmpulse::mbean_rules

#endif  // VMPULSE_MBEAN_RULES_SCALARS_H_
