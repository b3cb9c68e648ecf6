#include "base/log.h"

#include <fmt/chrono.h>
#include <fmt/format.h>

#include <array>
#include <atomic>
#include <chrono>
#include <cstdio>
#include <string>

#include "base/printable.h"

namespace vmpulse {
namespace {

// How each level is spelled in a line, in the order of LogLevel.
constexpr std::array<std::string_view, 4> kLevelsInLines = {"debug", "info", "warning", "error"};

std::atomic<LogLevel> lowest_level = LogLevel::kInfo;
std::atomic<LogFormat> line_format = LogFormat::kText;

std::string Timestamp() {
  const auto now = floor<std::chrono::milliseconds>(std::chrono::system_clock::now());
  return fmt::format("{:%FT%T}.{:03}Z", fmt::gmtime(std::chrono::system_clock::to_time_t(now)),
                     now.time_since_epoch().count() % 1000);
}

}  // namespace

void ConfigureLog(LogLevel level, LogFormat format) {
  lowest_level = level;
  line_format = format;
}

void Log(LogLevel level, std::string_view message) {
  if (level < lowest_level) return;
  const std::string_view name = kLevelsInLines.at(static_cast<size_t>(level));
  std::string line;
  if (line_format == LogFormat::kJson) {
    line = fmt::format(R"({{"time":"{}","level":"{}","msg":")", Timestamp(), name);
    AppendEscaped(line, Printable(message));
    line += "\"}\n";
  } else {
    line = fmt::format("{} {}: {}\n", Timestamp(), name, Printable(message));
  }
  std::fputs(line.c_str(), stderr);  // one call, so that the lines of two threads do not mix
}

}  // namespace vmpulse
