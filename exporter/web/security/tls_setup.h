#ifndef VMPULSE_WEB_SECURITY_TLS_SETUP_H_
#define VMPULSE_WEB_SECURITY_TLS_SETUP_H_

#include <string>

#include "config/tls_config.h"
#include "web/security/client_check.h"
#include "web/security/openssl.h"

namespace vmpulse::security {

// A tls_server_config, made ready for handshakes. Immutable.
class TlsSetup {
 public:
  // Throws std::runtime_error, naming file, line and key, unless a client could connect.
  explicit TlsSetup(const config::TlsConfig& config);

  // Configures a connection that has not got past its ClientHello. Returns false on failure.
  bool ApplyTo(SSL* ssl) const;

  [[nodiscard]] const ClientCheck& clients() const { return clients_; }

  [[nodiscard]] bool HasExpired() const;

  // The certificate's subject and expiry.
  [[nodiscard]] std::string Describe() const;

 private:
  void ChooseSuites(const config::TlsConfig& config);
  void TryHandshake(const config::TlsConfig& config) const;

  Owned<STACK_OF(X509)> intermediates_;
  Owned<X509> certificate_;
  Owned<EVP_PKEY> key_;
  ClientCheck clients_;
  config::TlsVersion min_version_;
  config::TlsVersion max_version_;
  bool prefer_own_suites_;
  // In OpenSSL's notation.
  std::string suites_12_ = "ECDHE+AESGCM:ECDHE+CHACHA20";
  std::string suites_13_ =
      "TLS_AES_128_GCM_SHA256:TLS_AES_256_GCM_SHA384:TLS_CHACHA20_POLY1305_SHA256";
  std::string curves_ = "X25519:P-256:P-384:P-521";
};

}  // namespace vmpulse::security

#endif  // VMPULSE_WEB_SECURITY_TLS_SETUP_H_
