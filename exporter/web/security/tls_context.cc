#include "web/security/tls_context.h"

#include <stdexcept>
#include <string_view>
#include <utility>

#include "base/log.h"

namespace vmpulse::security {
namespace {

using SharedPolicy = std::shared_ptr<const Policy>;

// The policy of this thread's connection. The connection owns it, so that an idle thread keeps no
// old policy in memory.
thread_local const Policy* policy_of_connection = nullptr;

// NOLINTNEXTLINE(google-runtime-int): OpenSSL's signature
void Release(void* /*ssl*/, void* policy, CRYPTO_EX_DATA* /*all*/, int /*slot*/, long /*number*/,
             void* /*data*/) {
  delete static_cast<SharedPolicy*>(policy);
}

// TLS 1.3 may ask a client for a second ClientHello. The connection then keeps its first policy.
const Policy& PolicyFor(SSL* ssl, LivePolicy& live) {
  static const int kSlot = SSL_get_ex_new_index(0, nullptr, nullptr, nullptr, Release);
  if (const void* held = SSL_get_ex_data(ssl, kSlot))
    return **static_cast<const SharedPolicy*>(held);
  auto policy = std::make_unique<SharedPolicy>(live.Current());
  if (SSL_set_ex_data(ssl, kSlot, policy.get()) != 1) throw std::runtime_error(TakeOpensslError());
  return **policy.release();
}

// The extension is a list of one name, which comes last.
bool IsHealthCheck(SSL* ssl) {
  const unsigned char* names = nullptr;
  size_t size = 0;
  return SSL_client_hello_get0_ext(ssl, TLSEXT_TYPE_server_name, &names, &size) == 1 &&
         std::string_view(reinterpret_cast<const char*>(names), size)
             .ends_with(kHealthCheckServerName);
}

int OnClientHello(SSL* ssl, int* alert, LivePolicy& live_policy) {
  try {
    policy_of_connection = &PolicyFor(ssl, live_policy);
    if (policy_of_connection->tls->ApplyTo(ssl)) return SSL_CLIENT_HELLO_SUCCESS;
    throw std::runtime_error(TakeOpensslError());
  } catch (const std::exception& error) {
    Log(LogLevel::kError, std::string("cannot begin a TLS handshake: ") + error.what());
  }
  *alert = SSL_AD_INTERNAL_ERROR;
  return SSL_CLIENT_HELLO_ERROR;
}

int OnClientCertificate(X509_STORE_CTX* chain, void* /*data*/) {
  if (policy_of_connection->tls->clients().Accepts(chain)) return 1;
  Log(LogLevel::kDebug, std::string("refused a client's certificate: ") +
                            X509_verify_cert_error_string(X509_STORE_CTX_get_error(chain)));
  return 0;
}

}  // namespace

TlsContext::TlsContext(LivePolicy& policy, std::function<bool()> is_stuck)
    : policy_(policy), is_stuck_(std::move(is_stuck)), context_(SSL_CTX_new(TLS_server_method())) {
  if (!context_) throw std::runtime_error("cannot set up TLS: " + TakeOpensslError());
  const auto on_hello = [](SSL* ssl, int* alert, void* data) {
    const auto& self = *static_cast<const TlsContext*>(data);
    if (!IsHealthCheck(ssl) || !self.is_stuck_()) return OnClientHello(ssl, alert, self.policy_);
    *alert = SSL_AD_INTERNAL_ERROR;
    return SSL_CLIENT_HELLO_ERROR;
  };
  SSL_CTX_set_client_hello_cb(get(), on_hello, this);
  SSL_CTX_set_cert_verify_callback(get(), OnClientCertificate, nullptr);
  // No session is ever resumed, so none can outlive a change of trust.
  SSL_CTX_set_session_cache_mode(get(), SSL_SESS_CACHE_OFF);
  SSL_CTX_set_num_tickets(get(), 0);
  SSL_CTX_set_options(get(), SSL_OP_NO_TICKET | SSL_OP_NO_RENEGOTIATION);
  // Without partial writes, civetweb would see no progress until the whole reply had gone, and
  // take a slow reader for a stalled one.
  SSL_CTX_set_mode(get(), SSL_MODE_ENABLE_PARTIAL_WRITE | SSL_MODE_RELEASE_BUFFERS);
}

bool TlsContext::WasAdmittedUnder(const Policy& policy) {
  return policy_of_connection->config.tls->clients == policy.config.tls->clients;
}

}  // namespace vmpulse::security
