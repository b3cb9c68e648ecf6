#include "web/security/live_policy.h"

#include <fmt/format.h>

#include <stdexcept>
#include <utility>

#include "base/log.h"

namespace vmpulse::security {

LivePolicy::LivePolicy(std::string path, Observer observer)
    : path_(std::move(path)),
      observer_(std::move(observer)),
      policy_(std::make_shared<Policy>(path_, files_)) {
  LogLoaded("loaded");
}

std::shared_ptr<const Policy> LivePolicy::Current() {
  const std::scoped_lock lock(mutex_);
  if (files_.HaveChanged()) Reload();
  return policy_;
}

void LivePolicy::Reload() {
  try {
    files_ = {};
    auto next = std::make_shared<const Policy>(path_, files_);
    if (const auto change = next->ChangeThatNeedsRestart(*policy_)) {
      throw std::runtime_error(fmt::format("{}: {} needs a restart", path_, *change));
    }
    if (next->tls && next->tls->HasExpired() && !policy_->tls->HasExpired()) {
      throw std::runtime_error(path_ + ": the new certificate has expired");
    }
    policy_ = std::move(next);
    logged_error_.clear();
    LogLoaded("reloaded");
  } catch (const std::runtime_error& error) {
    observer_(false);
    if (std::exchange(logged_error_, error.what()) != error.what()) {
      Log(LogLevel::kError, "the old web configuration stays: " + logged_error_);
    }
  }
  SyncLog();
  // A handshake may be under way on this thread, and would take OpenSSL's errors for its own.
  ERR_clear_error();
}

void LivePolicy::LogLoaded(std::string_view verb) const {
  observer_(true);
  std::string message = fmt::format("{} {}", verb, path_);
  for (const auto& [title, text] : policy_->Describe())
    message += fmt::format("; {}: {}", title, text);
  Log(policy_->tls && policy_->tls->HasExpired() ? LogLevel::kWarn : LogLevel::kInfo, message);
}

}  // namespace vmpulse::security
