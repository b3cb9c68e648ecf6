#ifndef VMPULSE_WEB_SECURITY_FAIR_QUEUE_H_
#define VMPULSE_WEB_SECURITY_FAIR_QUEUE_H_

#include <chrono>
#include <condition_variable>
#include <cstdint>
#include <functional>
#include <map>
#include <mutex>
#include <string>
#include <utility>

namespace vmpulse::security {

// Runs one job at a time, and serves the peers in rounds: however many jobs one of them has
// waiting, another's first job waits for only one of those. Thread-safe.
class FairQueue {
 public:
  FairQueue(size_t capacity, std::chrono::milliseconds timeout)
      : capacity_(capacity), timeout_(timeout) {}

  // Runs `job` on this thread when its turn comes. Returns false if it waited too long, or was last
  // in line when the queue overflowed.
  bool Run(const std::string& peer, const std::function<void()>& job);

  [[nodiscard]] size_t waiting() const;

 private:
  using Place = std::pair<uint64_t, uint64_t>;  // the round, then the order of arrival

  bool AwaitTurn(const std::string& peer);
  void EndTurn();

  const size_t capacity_;
  const std::chrono::milliseconds timeout_;
  mutable std::mutex mutex_;
  std::condition_variable changed_;
  std::map<Place, std::string> queue_;  // with each one's peer
  uint64_t round_ = 0;
  uint64_t arrivals_ = 0;
  bool busy_ = false;
};

}  // namespace vmpulse::security

#endif  // VMPULSE_WEB_SECURITY_FAIR_QUEUE_H_
