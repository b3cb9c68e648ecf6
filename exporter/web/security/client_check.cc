#include "web/security/client_check.h"

#include <arpa/inet.h>

#include <algorithm>
#include <array>
#include <stdexcept>
#include <utility>

#include "web/security/pem.h"

namespace vmpulse::security {
namespace {

// Empty for a kind of name that client_allowed_sans cannot hold.
std::string TextOf(const GENERAL_NAME* name) {
  int kind = 0;
  const auto* value = static_cast<const ASN1_STRING*>(GENERAL_NAME_get0_value(name, &kind));
  if (kind != GEN_DNS && kind != GEN_EMAIL && kind != GEN_URI && kind != GEN_IPADD) return {};
  std::string bytes(reinterpret_cast<const char*>(ASN1_STRING_get0_data(value)),
                    static_cast<size_t>(ASN1_STRING_length(value)));
  if (kind != GEN_IPADD) return bytes;
  if (bytes.size() != sizeof(in_addr) && bytes.size() != sizeof(in6_addr)) return {};
  std::array<char, INET6_ADDRSTRLEN> text{};
  inet_ntop(bytes.size() == sizeof(in_addr) ? AF_INET : AF_INET6, bytes.data(), text.data(),
            text.size());
  return text.data();
}

bool HasOneOf(const X509* certificate, const std::vector<std::string>& allowed) {
  const Owned<GENERAL_NAMES> names(static_cast<GENERAL_NAMES*>(
      X509_get_ext_d2i(certificate, NID_subject_alt_name, nullptr, nullptr)));
  for (int i = 0; i < sk_GENERAL_NAME_num(names.get()); ++i) {
    if (std::ranges::count(allowed, TextOf(sk_GENERAL_NAME_value(names.get(), i))) > 0) return true;
  }
  return false;
}

}  // namespace

ClientCheck::ClientCheck(config::ClientRules rules) : rules_(std::move(rules)) {
  if (rules_.authorities.origin.empty()) return;
  authorities_ = ParseCertificates(rules_.authorities);
  for (int i = 0; i < sk_X509_num(authorities_.get()); ++i) {
    if (X509_STORE_add_cert(store_.get(), sk_X509_value(authorities_.get(), i)) != 1) {
      throw std::runtime_error(rules_.authorities.origin + ": " + TakeOpensslError());
    }
  }
}

bool ClientCheck::ApplyTo(SSL* ssl) const {
  if (!rules_.auth.requested) return true;
  SSL_set_verify(
      ssl, SSL_VERIFY_PEER | (rules_.auth.required ? SSL_VERIFY_FAIL_IF_NO_PEER_CERT : 0), nullptr);
  // As in Go, each of the authorities is trusted in its own right, be it a root or not.
  X509_VERIFY_PARAM_set_flags(SSL_get0_param(ssl), X509_V_FLAG_PARTIAL_CHAIN);
  // Their names tell a client which of its certificates to send.
  SSL_set_client_CA_list(ssl, sk_X509_NAME_new_null());
  for (int i = 0; i < sk_X509_num(authorities_.get()); ++i) {
    if (SSL_add_client_CA(ssl, sk_X509_value(authorities_.get(), i)) != 1) return false;
  }
  return SSL_set1_verify_cert_store(ssl, store_.get()) == 1;
}

bool ClientCheck::Accepts(X509_STORE_CTX* chain) const {
  if (rules_.auth.verified && X509_verify_cert(chain) != 1) return false;
  if (rules_.allowed_sans.empty() || HasOneOf(X509_STORE_CTX_get0_cert(chain), rules_.allowed_sans))
    return true;
  X509_STORE_CTX_set_error(chain, X509_V_ERR_CERT_REJECTED);
  return false;
}

}  // namespace vmpulse::security
