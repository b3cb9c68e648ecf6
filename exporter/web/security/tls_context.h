#ifndef VMPULSE_WEB_SECURITY_TLS_CONTEXT_H_
#define VMPULSE_WEB_SECURITY_TLS_CONTEXT_H_

#include <functional>

#include "web/security/live_policy.h"
#include "web/security/openssl.h"

namespace vmpulse::security {

// The name that check-health asks for in its handshake.
inline constexpr const char* kHealthCheckServerName = "check-health.vmpulse.invalid";

// The server's one SSL_CTX. It has no certificate of its own: each handshake takes all its settings
// from the policy of that moment. A connection must stay on one thread, and have it to itself.
class TlsContext {
 public:
  // The policy must have TLS. While `is_stuck` holds, check-health gets the alert "internal error".
  // It has no client certificate, so a handshake may be all that it sees.
  TlsContext(LivePolicy& policy, std::function<bool()> is_stuck);
  TlsContext(const TlsContext&) = delete;
  TlsContext& operator=(const TlsContext&) = delete;

  [[nodiscard]] SSL_CTX* get() const { return context_.get(); }

  // Whether this thread's client was admitted under the same certificate rules that `policy` has.
  static bool WasAdmittedUnder(const Policy& policy);

 private:
  LivePolicy& policy_;
  std::function<bool()> is_stuck_;
  Owned<SSL_CTX> context_;
};

}  // namespace vmpulse::security

#endif  // VMPULSE_WEB_SECURITY_TLS_CONTEXT_H_
