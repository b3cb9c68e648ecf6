// The file behind --web.config.file, in the format of Prometheus' exporter-toolkit.
#ifndef VMPULSE_CONFIG_WEB_CONFIG_H_
#define VMPULSE_CONFIG_WEB_CONFIG_H_

#include <map>
#include <optional>
#include <string>

#include "config/tls_config.h"
#include "config/watched_files.h"

namespace vmpulse::config {

struct PasswordHash {
  std::string text;  // bcrypt's
  int cost = 0;      // each step doubles the work
};

using Users = std::map<std::string, PasswordHash>;
using Headers = std::map<std::string, std::string>;

struct WebConfig {
  std::optional<TlsConfig> tls;
  Users users;  // none means that no password is asked for
  Headers headers;
};

// Reads it, and the files that it names, through `files`. Throws std::runtime_error on the first
// fault, with a message that quotes no value.
WebConfig LoadWebConfig(const std::string& path, WatchedFiles& files);

}  // namespace vmpulse::config

#endif  // VMPULSE_CONFIG_WEB_CONFIG_H_
