// Owning OpenSSL's objects, and reading its errors.
#ifndef VMPULSE_WEB_SECURITY_OPENSSL_H_
#define VMPULSE_WEB_SECURITY_OPENSSL_H_

#include <openssl/err.h>
#include <openssl/ssl.h>
#include <openssl/x509v3.h>

#include <memory>
#include <string>

namespace vmpulse::security {

struct OpensslFree {
  void operator()(BIO* bio) const { BIO_free(bio); }
  void operator()(EVP_PKEY* key) const { EVP_PKEY_free(key); }
  void operator()(GENERAL_NAMES* names) const { GENERAL_NAMES_free(names); }
  void operator()(SSL* ssl) const { SSL_free(ssl); }
  void operator()(SSL_CTX* context) const { SSL_CTX_free(context); }
  void operator()(STACK_OF(X509) * list) const { sk_X509_pop_free(list, X509_free); }
  void operator()(X509* certificate) const { X509_free(certificate); }
  void operator()(X509_STORE* store) const { X509_STORE_free(store); }
};

template <typename Object>
using Owned = std::unique_ptr<Object, OpensslFree>;

// The cause of this thread's last failure, as a fixed phrase that quotes no input.
inline std::string TakeOpensslError() {
  const char* reason = ERR_reason_error_string(ERR_peek_error());
  ERR_clear_error();
  return reason != nullptr ? reason : "OpenSSL gives no reason";
}

}  // namespace vmpulse::security

#endif  // VMPULSE_WEB_SECURITY_OPENSSL_H_
