// Inside a VM there is no log, and no configuration to hold a pattern. These take the place of
// base/log.cc and config/pattern.cc, and so keep spdlog and RE2 out of the process.
#include "base/log.h"
#include "config/pattern.h"

namespace vmpulse {

void Log(LogLevel /*level*/, std::string_view /*message*/) {}

namespace config {

std::optional<std::string> Pattern::Replace(std::string_view /*name*/,
                                            std::string_view /*replacement*/) const {
  return std::nullopt;
}

bool Filter::Excludes(std::string_view /*name*/) const { return false; }

bool Filter::Accepts(std::string_view /*name*/) const { return true; }

}  // namespace config
}  // namespace vmpulse
