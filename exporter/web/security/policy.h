#ifndef VMPULSE_WEB_SECURITY_POLICY_H_
#define VMPULSE_WEB_SECURITY_POLICY_H_

#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "config/web_config.h"
#include "web/security/tls_setup.h"

namespace vmpulse::security {

// A web configuration that has been loaded and checked.
struct Policy {
  // Throws std::runtime_error, with a message that holds no secret.
  Policy(const std::string& path, config::WatchedFiles& files);

  // Describes it for people, as pairs of a title and a text.
  [[nodiscard]] std::vector<std::pair<std::string, std::string>> Describe() const;

  // Names a change from `old` that a reload must not make, such as "switching TLS off". Dropping
  // any check is such a change, because a file that is empty or half written is often valid.
  [[nodiscard]] std::optional<std::string> ChangeThatNeedsRestart(const Policy& old) const;

  config::WebConfig config;
  std::optional<TlsSetup> tls;
};

}  // namespace vmpulse::security

#endif  // VMPULSE_WEB_SECURITY_POLICY_H_
