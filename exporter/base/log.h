// The exporter's log, on standard error. Thread-safe. A message may hold any bytes.
#ifndef VMPULSE_BASE_LOG_H_
#define VMPULSE_BASE_LOG_H_

#include <string_view>

#include "config/log_settings.h"

namespace vmpulse {

void ConfigureLog(LogLevel level, LogFormat format);
void Log(LogLevel level, std::string_view message);

}  // namespace vmpulse

#endif  // VMPULSE_BASE_LOG_H_
