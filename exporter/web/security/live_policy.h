#ifndef VMPULSE_WEB_SECURITY_LIVE_POLICY_H_
#define VMPULSE_WEB_SECURITY_LIVE_POLICY_H_

#include <functional>
#include <memory>
#include <mutex>
#include <string>

#include "config/watched_files.h"
#include "web/security/policy.h"

namespace vmpulse::security {

// Follows a web configuration file that may change at any time, and keeps the last valid policy.
// Thread-safe.
class LivePolicy {
 public:
  using Observer = std::function<void(bool successful)>;

  // Tells `observer` how this load and each later one went. Throws std::runtime_error.
  LivePolicy(std::string path, Observer observer);

  // Reloads the policy first if any of its files has changed, and logs the outcome.
  std::shared_ptr<const Policy> Current();

 private:
  void Reload();
  void LogLoaded(std::string_view verb) const;

  const std::string path_;
  const Observer observer_;
  std::mutex mutex_;
  config::WatchedFiles files_;  // those of the last attempt, good or bad
  std::shared_ptr<const Policy> policy_;
  std::string logged_error_;
};

}  // namespace vmpulse::security

#endif  // VMPULSE_WEB_SECURITY_LIVE_POLICY_H_
