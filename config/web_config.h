// The file that is given to --web.config.file, in the format of Prometheus' exporter-toolkit.
#ifndef VMPULSE_CONFIG_WEB_CONFIG_H_
#define VMPULSE_CONFIG_WEB_CONFIG_H_

#include <map>
#include <optional>
#include <string>

#include "config/tls_config.h"
#include "config/watched_files.h"

namespace vmpulse::config {

struct PasswordHash {
  std::string text;  // A bcrypt hash.
  int cost = 0;      // each step doubles the work
};

using Users = std::map<std::string, PasswordHash>;
using Headers = std::map<std::string, std::string>;

struct WebConfig {
  std::optional<TlsConfig> tls;
  Users users;  // If there are none, no password is required.
  Headers headers;
};

// Reads the file, and the files that it names, through `files`. On the first error it throws
// std::runtime_error, with a message that quotes no value.
WebConfig LoadWebConfig(const std::string& path, WatchedFiles& files);

}  // namespace vmpulse::config

#endif  // VMPULSE_CONFIG_WEB_CONFIG_H_
