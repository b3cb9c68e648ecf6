#ifndef VMPULSE_SECURITY_LIVE_POLICY_H_
#define VMPULSE_SECURITY_LIVE_POLICY_H_

#include <functional>
#include <memory>
#include <mutex>
#include <string>

#include "config/watched_files.h"
#include "security/policy.h"

namespace vmpulse::security {

// The last good policy in a file that may change at any time. Thread-safe.
class LivePolicy {
 public:
  using Observer = std::function<void(bool successful)>;

  // Tells `observer` how this load and each later one went. Throws std::runtime_error.
  LivePolicy(std::string path, Observer observer);

  // Looks at the files first, and logs what has become of a change.
  std::shared_ptr<const Policy> Current();

 private:
  void Reload();
  void Announce(std::string_view verb) const;

  const std::string path_;
  const Observer observer_;
  std::mutex mutex_;
  config::WatchedFiles files_;  // those of the last attempt, good or bad
  std::shared_ptr<const Policy> policy_;
  std::string logged_failure_;
};

}  // namespace vmpulse::security

#endif  // VMPULSE_SECURITY_LIVE_POLICY_H_
