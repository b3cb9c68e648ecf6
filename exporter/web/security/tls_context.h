#ifndef VMPULSE_WEB_SECURITY_TLS_CONTEXT_H_
#define VMPULSE_WEB_SECURITY_TLS_CONTEXT_H_

#include "web/security/live_policy.h"
#include "web/security/openssl.h"

namespace vmpulse::security {

// The server's one SSL_CTX. It has no certificate of its own: each handshake takes all its settings
// from the policy of that moment. A connection must stay on one thread, and have it to itself.
class TlsContext {
 public:
  // The policy must have TLS.
  explicit TlsContext(LivePolicy& policy);

  [[nodiscard]] SSL_CTX* get() const { return context_.get(); }

  // Whether this thread's client was admitted under the same certificate rules that `policy` has.
  static bool WasAdmittedUnder(const Policy& policy);

 private:
  Owned<SSL_CTX> context_;
};

}  // namespace vmpulse::security

#endif  // VMPULSE_WEB_SECURITY_TLS_CONTEXT_H_
