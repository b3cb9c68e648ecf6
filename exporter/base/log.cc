#include "base/log.h"

#include <spdlog/logger.h>
#include <spdlog/sinks/stdout_sinks.h>

#include <memory>
#include <mutex>
#include <string>

#include "base/printable.h"

namespace vmpulse {
namespace {

constexpr std::array kSpdlogLevels = {spdlog::level::debug, spdlog::level::info,
                                      spdlog::level::warn, spdlog::level::err};

// The mutex keeps a message's escaping and the pattern in step across a reload.
struct Output {
  std::mutex mutex;
  spdlog::logger logger{"", std::make_shared<spdlog::sinks::stderr_sink_st>()};
  LogFormat format = LogFormat::kText;
};

Output& TheOutput() {
  static Output output;
  return output;
}

}  // namespace

void ConfigureLog(LogLevel level, LogFormat format) {
  Output& output = TheOutput();
  const std::scoped_lock lock(output.mutex);
  output.format = format;
  output.logger.set_level(kSpdlogLevels.at(static_cast<size_t>(level)));
  output.logger.set_pattern(format == LogFormat::kJson
                                ? R"({"time":"%Y-%m-%dT%H:%M:%S.%eZ","level":"%l","msg":"%v"})"
                                : "%Y-%m-%dT%H:%M:%S.%eZ %l: %v",
                            spdlog::pattern_time_type::utc);
}

void Log(LogLevel level, std::string_view message) {
  Output& output = TheOutput();
  const std::scoped_lock lock(output.mutex);
  std::string text = Printable(message);
  if (output.format == LogFormat::kJson) AppendEscaped(text, std::exchange(text, {}));
  output.logger.log(kSpdlogLevels.at(static_cast<size_t>(level)), text);
}

}  // namespace vmpulse
