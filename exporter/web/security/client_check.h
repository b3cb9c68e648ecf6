#ifndef VMPULSE_WEB_SECURITY_CLIENT_CHECK_H_
#define VMPULSE_WEB_SECURITY_CLIENT_CHECK_H_

#include "config/tls_config.h"
#include "web/security/openssl.h"

namespace vmpulse::security {

// What a client's certificate must satisfy. Immutable.
class ClientCheck {
 public:
  // Throws std::runtime_error if the authorities cannot be parsed.
  explicit ClientCheck(config::ClientRules rules);

  // Makes the connection ask for a certificate, if the rules do. False on failure.
  bool ApplyTo(SSL* ssl) const;

  // Checks the certificate chain that a client sent.
  bool Accepts(X509_STORE_CTX* chain) const;

 private:
  config::ClientRules rules_;
  Owned<STACK_OF(X509)> authorities_;
  Owned<X509_STORE> store_{X509_STORE_new()};
};

}  // namespace vmpulse::security

#endif  // VMPULSE_WEB_SECURITY_CLIENT_CHECK_H_
