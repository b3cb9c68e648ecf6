#include "http/guard.h"

#include <utility>

namespace vmpulse::http {

Guard::Guard(const std::string& path, security::LivePolicy::Observer observer)
    : policy_(path, std::move(observer)) {
  if (policy_.Current()->tls) tls_.emplace(policy_);
}

bool Guard::Admit(Exchange& exchange) {
  const auto policy = policy_.Current();
  if (tls_ && !security::TlsContext::WasAdmittedUnder(*policy)) {
    exchange.CloseAfterwards();  // unanswered, upon which a client connects anew
    return false;
  }
  exchange.ImposeHeaders(policy->config.headers);
  if (policy->config.users.empty()) return true;

  const security::Verdict verdict =
      passwords_.Check(policy->config.users, exchange.Header("Authorization"), exchange.peer());
  if (verdict == security::Verdict::kRight) return true;
  exchange.CloseAfterwards();  // or strangers could keep every thread to themselves
  if (verdict == security::Verdict::kBusy) {
    exchange.Respond(429, kPlainText, "Too many passwords are waiting to be checked.\n",
                     {{"Retry-After", "1"}});
  } else {
    exchange.Respond(401, kPlainText, "A user name and a password are needed.\n",
                     {{"WWW-Authenticate", R"(Basic realm="vmpulse")"}});
  }
  return false;
}

}  // namespace vmpulse::http
