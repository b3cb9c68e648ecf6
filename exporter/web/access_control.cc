#include "web/access_control.h"

#include <utility>

namespace vmpulse::web {

AccessControl::AccessControl(const std::string& path, security::LivePolicy::Observer observer,
                             std::function<bool()> is_stuck)
    : policy_(path, std::move(observer)) {
  if (policy_.Current()->tls) tls_.emplace(policy_, std::move(is_stuck));
}

bool AccessControl::Admit(http::Exchange& exchange) {
  const auto policy = policy_.Current();
  if (tls_ && !security::TlsContext::WasAdmittedUnder(*policy)) {
    // The rules for certificates have changed. Given no answer, the client connects again.
    exchange.CloseAfterwards();
    return false;
  }
  exchange.ImposeHeaders(policy->config.headers);
  if (policy->config.users.empty()) return true;

  const security::PasswordResult result =
      passwords_.Check(policy->config.users, exchange.Header("Authorization"), exchange.peer());
  if (result == security::PasswordResult::kRight) return true;
  exchange.CloseAfterwards();  // or clients without a password could occupy every thread
  if (result == security::PasswordResult::kBusy) {
    exchange.Respond(429, http::kPlainText, "Too many passwords are waiting to be checked.\n",
                     {{"Retry-After", "1"}});
  } else {
    exchange.Respond(401, http::kPlainText, "A user name and a password are needed.\n",
                     {{"WWW-Authenticate", R"(Basic realm="vmpulse")"}});
  }
  return false;
}

}  // namespace vmpulse::web
