// The exporter's log, on standard error. Thread-safe. A message may hold any bytes.
#ifndef VMPULSE_BASE_LOG_H_
#define VMPULSE_BASE_LOG_H_

#include <array>
#include <string_view>

namespace vmpulse {

enum class LogLevel { kDebug, kInfo, kWarn, kError };
enum class LogFormat { kText, kJson };

inline constexpr std::array<std::string_view, 4> kLogLevelNames = {"debug", "info", "warn",
                                                                   "error"};
inline constexpr std::array<std::string_view, 2> kLogFormatNames = {"text", "json"};

void ConfigureLog(LogLevel level, LogFormat format);
void Log(LogLevel level, std::string_view message);

}  // namespace vmpulse

#endif  // VMPULSE_BASE_LOG_H_
