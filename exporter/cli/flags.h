// The settings given on the command line.
#ifndef VMPULSE_CLI_FLAGS_H_
#define VMPULSE_CLI_FLAGS_H_

#include <optional>
#include <string>
#include <vector>

#include "config/settings.h"

namespace vmpulse::cli {

struct Flags {
  std::string config_file;
  std::vector<ListenAddress> listen_addresses;
  std::string web_config_file;
  std::optional<LogLevel> log_level;
  std::optional<LogFormat> log_format;
  config::PathSettings paths;
  std::optional<bool> like_jmx_exporter;

  // Returns the settings. The flags win over the file, that over the environment, and that over the
  // defaults. Throws std::runtime_error if the environment or the file is not valid.
  [[nodiscard]] config::Settings Resolve() const;
};

}  // namespace vmpulse::cli

#endif  // VMPULSE_CLI_FLAGS_H_
