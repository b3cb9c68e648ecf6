#ifndef VMPULSE_SECURITY_POLICY_H_
#define VMPULSE_SECURITY_POLICY_H_

#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "config/web_config.h"
#include "security/tls_setup.h"

namespace vmpulse::security {

// A web configuration that has proved usable.
struct Policy {
  // Throws std::runtime_error, with a message that holds no secret.
  Policy(const std::string& path, config::WatchedFiles& files);

  // What it means, as titles and texts.
  [[nodiscard]] std::vector<std::pair<std::string, std::string>> Describe() const;

  // What this policy could not do while running in place of `old`, such as "switching TLS off".
  // A file that is empty or half written is often valid, so that includes dropping any check.
  [[nodiscard]] std::optional<std::string> ObstacleToReplacing(const Policy& old) const;

  config::WebConfig config;
  std::optional<TlsSetup> tls;
};

}  // namespace vmpulse::security

#endif  // VMPULSE_SECURITY_POLICY_H_
