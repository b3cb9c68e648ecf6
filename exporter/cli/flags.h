// The settings given on the command line.
#ifndef VMPULSE_CLI_FLAGS_H_
#define VMPULSE_CLI_FLAGS_H_

#include <optional>
#include <string>
#include <vector>

#include "base/log.h"
#include "config/settings.h"

namespace vmpulse::cli {

struct Flags {
  std::string config_file;
  std::vector<config::ListenAddress> listen_addresses;
  std::string web_config_file;
  std::optional<LogLevel> log_level;
  std::optional<LogFormat> log_format;
  config::PathSettings paths;

  // The defaults, then the environment, the file and the flags. Throws std::runtime_error if the
  // environment or the file is at fault.
  [[nodiscard]] config::Settings Resolve() const;
};

}  // namespace vmpulse::cli

#endif  // VMPULSE_CLI_FLAGS_H_
