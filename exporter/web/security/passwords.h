#ifndef VMPULSE_WEB_SECURITY_PASSWORDS_H_
#define VMPULSE_WEB_SECURITY_PASSWORDS_H_

#include <array>
#include <chrono>
#include <map>
#include <mutex>
#include <optional>
#include <set>
#include <string>
#include <string_view>

#include "config/web_config.h"
#include "web/security/fair_queue.h"

namespace vmpulse::security {

enum class PasswordResult { kRight, kWrong, kBusy };

// Checks basic authentication against bcrypt hashes, on one core at most. Results are cached, so a
// client whose password was right before never waits. Thread-safe.
class Passwords {
 public:
  Passwords();

  // `authorization` is the header's value, and `peer` the client's address.
  PasswordResult Check(const config::Users& users, std::string_view authorization,
                       const std::string& peer);

 private:
  using Digest = std::array<unsigned char, 32>;

  [[nodiscard]] Digest DigestOf(const std::string& text) const;
  std::optional<PasswordResult> FindInCache(const std::string& user, const Digest& attempt);
  void AddToCache(const std::string& user, const Digest& attempt, PasswordResult result);

  FairQueue queue_{32, std::chrono::seconds(5)};  // it may hold half of the server's threads
  Digest secret_{};
  std::mutex mutex_;
  std::map<std::string, Digest> right_;  // by user; wrong passwords never evict these
  std::set<Digest> wrong_;
};

}  // namespace vmpulse::security

#endif  // VMPULSE_WEB_SECURITY_PASSWORDS_H_
