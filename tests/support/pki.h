// Certificates and password hashes, made by the tools that users make them with.
#ifndef VMPULSE_TESTS_SUPPORT_PKI_H_
#define VMPULSE_TESTS_SUPPORT_PKI_H_

#include <string>

#include "support/exporter.h"
#include "support/scratch.h"

namespace vmpulse::test {

struct CertificateRequest {
  std::string issuer = "ca";  // empty for a root
  bool is_authority = false;
  std::string sans = "IP:127.0.0.1";
  std::string key = "ec";  // or as for `openssl req -newkey`
  Command more;            // for `openssl req`
};

// A folder of certificates. It starts with the root "ca", which has issued "server" and "client".
class Pki : public Scratch {
 public:
  Pki();

  // Writes NAME.crt, whose subject is CN=NAME, and NAME.key.
  void Issue(const std::string& name, const CertificateRequest& request = {}) const;

  // Returns the credentials of a client that trusts "ca" and presents the named certificate, if
  // any.
  [[nodiscard]] Credentials As(const std::string& name, const std::string& login = "") const;
};

// Parts of a web configuration file in that folder. kClientCertificates goes after kTls.
inline const std::string kTls =
    "tls_server_config:\n  cert_file: server.crt\n  key_file: server.key\n";
inline const std::string kClientCertificates =
    "  client_auth_type: RequireAndVerifyClientCert\n  client_ca_file: ca.crt\n";

std::string Bcrypt(const std::string& password, int cost = 4);

// The basic_auth_users section with one user. Lines for more users may be appended.
std::string UsersSection(const std::string& user, const std::string& password, int cost = 4);

}  // namespace vmpulse::test

#endif  // VMPULSE_TESTS_SUPPORT_PKI_H_
