#ifndef VMPULSE_WEB_ACCESS_CONTROL_H_
#define VMPULSE_WEB_ACCESS_CONTROL_H_

#include <functional>
#include <optional>
#include <string>

#include "http/server.h"
#include "web/security/live_policy.h"
#include "web/security/passwords.h"
#include "web/security/tls_context.h"

namespace vmpulse::web {

// Enforces the TLS settings and passwords of a web configuration, before a request reaches a route.
// Thread-safe.
class AccessControl {
 public:
  // `is_stuck` is for TlsContext. Throws std::runtime_error if the file is not valid.
  AccessControl(const std::string& path, security::LivePolicy::Observer observer,
                std::function<bool()> is_stuck);

  // Returns null for plain HTTP.
  [[nodiscard]] SSL_CTX* tls() const { return tls_ ? tls_->get() : nullptr; }

  // Returns false if the request is refused. It has then been answered, or will be disconnected.
  bool Admit(http::Exchange& exchange);

  // Reloads changed files now, instead of at the next request.
  void Refresh() { policy_.Current(); }

 private:
  security::LivePolicy policy_;
  std::optional<security::TlsContext> tls_;
  security::Passwords passwords_;
};

}  // namespace vmpulse::web

#endif  // VMPULSE_WEB_ACCESS_CONTROL_H_
