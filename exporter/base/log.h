// The exporter's log, on standard error. Thread-safe. A message may hold any bytes.
#ifndef VMPULSE_BASE_LOG_H_
#define VMPULSE_BASE_LOG_H_

#include <chrono>
#include <string_view>

#include "config/log_settings.h"

namespace vmpulse {

void ConfigureLog(LogLevel level, LogFormat format);
void Log(LogLevel level, std::string_view message);

// From now on a thread writes the lines, so that Log does not depend on anyone reading them. Lines
// that do not fit in that thread's queue are dropped, and a later line says how many. Call it at
// most once. Throws std::system_error.
void StartLogThread();

// Waits a moment for the lines so far to be written, so that they precede what the caller does
// next. If that once takes too long, it does not wait again until the log has caught up.
void SyncLog();

// Waits for the lines so far to be written. Call it before the process exits.
void FlushLog(std::chrono::milliseconds timeout);

}  // namespace vmpulse

#endif  // VMPULSE_BASE_LOG_H_
