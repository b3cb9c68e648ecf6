#include "support/pki.h"

namespace vmpulse::test {

Pki::Pki() {
  Issue("ca", {.issuer = "", .is_authority = true});
  Issue("server");
  Issue("client");
}

void Pki::Issue(const std::string& name, const CertificateRequest& request) const {
  Command command = {"openssl",
                     "req",
                     "-config",
                     "/dev/null",
                     "-x509",
                     "-noenc",
                     "-days",
                     "2",
                     "-subj",
                     "/CN=" + name,
                     "-newkey",
                     request.key,
                     "-out",
                     *this / (name + ".crt"),
                     "-keyout",
                     *this / (name + ".key"),
                     "-addext",
                     request.is_authority ? "basicConstraints=critical,CA:TRUE"
                                          : "subjectAltName=" + request.sans};
  if (request.key == "ec") command = command + Command{"-pkeyopt", "ec_paramgen_curve:P-256"};
  if (!request.issuer.empty()) {
    const std::string issuer = *this / request.issuer;
    command = command + Command{"-CA", issuer + ".crt", "-CAkey", issuer + ".key"};
  }
  OutputOf(command + request.more);
}

Credentials Pki::As(const std::string& name, const std::string& login) const {
  if (name.empty()) return {.authority = *this / "ca.crt", .login = login};
  return {*this / "ca.crt", *this / (name + ".crt"), *this / (name + ".key"), login};
}

std::string Bcrypt(const std::string& password, int cost) {
  return OutputOf({"htpasswd", "-nbBC", std::to_string(cost), "u", password}).substr(2, 60);
}

std::string UsersSection(const std::string& user, const std::string& password, int cost) {
  return "basic_auth_users:\n  " + user + ": " + Bcrypt(password, cost) + "\n";
}

}  // namespace vmpulse::test
