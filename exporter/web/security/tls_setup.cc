#include "web/security/tls_setup.h"

#include <fmt/chrono.h>
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <stdexcept>
#include <vector>

#include "web/security/pem.h"

namespace vmpulse::security {
namespace {

// OpenSSL refuses a list that names a curve twice.
std::string ListOf(const std::vector<std::string>& names) {
  std::vector<std::string> distinct;
  for (const std::string& name : names) {
    if (std::ranges::count(distinct, name) == 0) distinct.push_back(name);
  }
  return fmt::format("{}", fmt::join(distinct, ":"));
}

}  // namespace

TlsSetup::TlsSetup(const config::TlsConfig& config)
    : intermediates_(ParseCertificates(config.certificates)),
      certificate_(sk_X509_shift(intermediates_.get())),
      key_(ParseKey(config.key)),
      clients_(config.clients),
      min_version_(config.min_version),
      max_version_(config.max_version),
      prefer_own_suites_(config.prefer_server_cipher_suites) {
  if (X509_check_private_key(certificate_.get(), key_.get()) != 1) {
    throw std::runtime_error(
        config.key.origin +
        ": it is not the key of the certificate, which must come first in its chain");
  }
  if (!config.curves.empty()) curves_ = ListOf(config.curves);
  if (!config.cipher_suites.empty()) ChooseSuites(config);
  TryHandshake(config);
}

// A list without TLS 1.2 suites leaves only TLS 1.3, whose own suites need not be listed.
void TlsSetup::ChooseSuites(const config::TlsConfig& config) {
  std::vector<std::string> of_12;
  std::vector<std::string> of_13;
  for (const std::string& name : config.cipher_suites) {
    const bool is_12 = name.find("_WITH_") != std::string::npos;
    (is_12 ? of_12 : of_13).emplace_back(OPENSSL_cipher_name(name.c_str()));
  }
  if (!of_13.empty()) suites_13_ = ListOf(of_13);
  if (!of_12.empty()) {
    suites_12_ = ListOf(of_12);
  } else {
    min_version_ = config::TlsVersion::k13;
  }
}

bool TlsSetup::ApplyTo(SSL* ssl) const {
  if (prefer_own_suites_) SSL_set_options(ssl, SSL_OP_CIPHER_SERVER_PREFERENCE);
  return SSL_set_min_proto_version(ssl, static_cast<int>(min_version_)) == 1 &&
         SSL_set_max_proto_version(ssl, static_cast<int>(max_version_)) == 1 &&
         SSL_set_cipher_list(ssl, suites_12_.c_str()) == 1 &&
         SSL_set_ciphersuites(ssl, suites_13_.c_str()) == 1 &&
         SSL_set1_groups_list(ssl, curves_.c_str()) == 1 && clients_.ApplyTo(ssl) &&
         SSL_use_cert_and_key(ssl, certificate_.get(), key_.get(), intermediates_.get(), 1) == 1;
}

// Answers a ClientHello in memory. That finds a key that is too weak, or that fits no listed suite.
void TlsSetup::TryHandshake(const config::TlsConfig& config) const {
  ERR_clear_error();
  const Owned<SSL_CTX> context(SSL_CTX_new(TLS_method()));
  const Owned<SSL> client(SSL_new(context.get()));
  const Owned<SSL> server(SSL_new(context.get()));
  BIO* client_end = nullptr;
  BIO* server_end = nullptr;
  if (client && server && ApplyTo(server.get()) &&
      BIO_new_bio_pair(&client_end, 0, &server_end, 0) == 1) {
    SSL_set_bio(client.get(), client_end, client_end);
    SSL_set_bio(server.get(), server_end, server_end);
    SSL_connect(client.get());
    if (SSL_get_error(server.get(), SSL_accept(server.get())) != SSL_ERROR_SSL) return;
  }
  throw std::runtime_error(
      fmt::format("{}: no client could connect with this certificate, these versions and these "
                  "cipher suites: {}",
                  config.origin, TakeOpensslError()));
}

bool TlsSetup::HasExpired() const {
  return X509_cmp_current_time(X509_get0_notAfter(certificate_.get())) < 0;
}

std::string TlsSetup::Describe() const {
  std::array<char, 256> subject{};
  X509_NAME_oneline(X509_get_subject_name(certificate_.get()), subject.data(), subject.size());
  tm expiry{};
  ASN1_TIME_to_tm(X509_get0_notAfter(certificate_.get()), &expiry);
  return fmt::format("certificate \"{}\", {} {:%Y-%m-%dT%H:%M:%SZ}", subject.data(),
                     HasExpired() ? "EXPIRED at" : "valid until", expiry);
}

}  // namespace vmpulse::security
