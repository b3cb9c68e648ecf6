#ifndef VMPULSE_HTTP_GUARD_H_
#define VMPULSE_HTTP_GUARD_H_

#include <optional>
#include <string>

#include "http/server.h"
#include "security/live_policy.h"
#include "security/passwords.h"
#include "security/tls_context.h"

namespace vmpulse::http {

// Enforces a web configuration in front of the routes. Thread-safe.
class Guard {
 public:
  // Throws std::runtime_error if the file is at fault.
  Guard(const std::string& path, security::LivePolicy::Observer observer);

  // Null for plain HTTP.
  [[nodiscard]] SSL_CTX* tls() const { return tls_ ? tls_->get() : nullptr; }

  // If it returns false, it has dealt with the request.
  bool Admit(Exchange& exchange);

  // Takes up changed files now, and not at the next request.
  void Refresh() { policy_.Current(); }

 private:
  security::LivePolicy policy_;
  std::optional<security::TlsContext> tls_;
  security::Passwords passwords_;
};

}  // namespace vmpulse::http

#endif  // VMPULSE_HTTP_GUARD_H_
