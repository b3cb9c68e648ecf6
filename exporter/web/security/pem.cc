#include "web/security/pem.h"

#include <stdexcept>

namespace vmpulse::security {
namespace {

Owned<BIO> Open(const config::Pem& pem) {
  ERR_clear_error();
  return Owned<BIO>(BIO_new_mem_buf(pem.text.data(), static_cast<int>(pem.text.size())));
}

// Without this, OpenSSL would ask on the terminal.
int GiveNoPassphrase(char* /*buffer*/, int /*size*/, int /*writing*/, void* /*data*/) { return -1; }

}  // namespace

Owned<STACK_OF(X509)> ParseCertificates(const config::Pem& pem) {
  const Owned<BIO> input = Open(pem);
  Owned<STACK_OF(X509)> certificates(sk_X509_new_null());
  while (X509* next = PEM_read_bio_X509_AUX(input.get(), nullptr, GiveNoPassphrase, nullptr)) {
    sk_X509_push(certificates.get(), next);
  }
  if (ERR_GET_REASON(ERR_peek_last_error()) != PEM_R_NO_START_LINE) {
    throw std::runtime_error(pem.origin + ": a certificate is cut short or damaged");
  }
  ERR_clear_error();
  if (sk_X509_num(certificates.get()) <= 0) {
    throw std::runtime_error(pem.origin + ": it holds no certificate in PEM form");
  }
  return certificates;
}

Owned<EVP_PKEY> ParseKey(const config::Pem& pem) {
  Owned<EVP_PKEY> key(PEM_read_bio_PrivateKey(Open(pem).get(), nullptr, GiveNoPassphrase, nullptr));
  if (key) return key;
  throw std::runtime_error(
      pem.origin +
      (pem.text.find("ENCRYPTED") != std::string::npos
           ? ": an encrypted key is not supported. `openssl pkey` writes it without its passphrase"
           : ": it holds no whole private key in PEM form"));
}

}  // namespace vmpulse::security
