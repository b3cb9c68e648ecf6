// PEM text as OpenSSL's objects. Both functions throw std::runtime_error, naming the text's origin.
#ifndef VMPULSE_WEB_SECURITY_PEM_H_
#define VMPULSE_WEB_SECURITY_PEM_H_

#include "config/tls_config.h"
#include "web/security/openssl.h"

namespace vmpulse::security {

// At least one. Blocks of other kinds are passed over, so one file can hold the key as well.
Owned<STACK_OF(X509)> ParseCertificates(const config::Pem& pem);

Owned<EVP_PKEY> ParseKey(const config::Pem& pem);

}  // namespace vmpulse::security

#endif  // VMPULSE_WEB_SECURITY_PEM_H_
