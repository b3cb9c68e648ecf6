#ifndef VMPULSE_CONFIG_LOG_SETTINGS_H_
#define VMPULSE_CONFIG_LOG_SETTINGS_H_

#include <array>
#include <string_view>

namespace vmpulse {

enum class LogLevel { kDebug, kInfo, kWarn, kError };
enum class LogFormat { kText, kJson };

// The names in flags and in the file, in the order of the enums.
inline constexpr std::array<std::string_view, 4> kLogLevelNames = {"debug", "info", "warn",
                                                                   "error"};
inline constexpr std::array<std::string_view, 2> kLogFormatNames = {"text", "json"};

}  // namespace vmpulse

#endif  // VMPULSE_CONFIG_LOG_SETTINGS_H_
