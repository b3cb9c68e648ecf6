#include "web/security/fair_queue.h"

#include <algorithm>

namespace vmpulse::security {

bool FairQueue::Run(const std::string& peer, const std::function<void()>& job) {
  if (!AwaitTurn(peer)) return false;
  try {
    job();
  } catch (...) {
    EndTurn();
    throw;
  }
  EndTurn();
  return true;
}

size_t FairQueue::waiting() const {
  const std::scoped_lock lock(mutex_);
  return queue_.size();
}

bool FairQueue::AwaitTurn(const std::string& peer) {
  std::unique_lock lock(mutex_);
  uint64_t last_round = round_;
  for (const auto& [place, waiter] : queue_) {
    if (waiter == peer) last_round = std::max(last_round, place.first);
  }
  const Place place(last_round + 1, arrivals_++);
  queue_.emplace(place, peer);
  if (queue_.size() > capacity_) {
    queue_.erase(std::prev(queue_.end()));
    if (!queue_.contains(place)) return false;
    changed_.notify_all();
  }
  const bool in_time = changed_.wait_for(lock, timeout_, [&] {
    return !queue_.contains(place) || (!busy_ && queue_.begin()->first == place);
  });
  if (queue_.erase(place) == 0 || !in_time) return false;
  busy_ = true;
  round_ = place.first;
  return true;
}

void FairQueue::EndTurn() {
  const std::scoped_lock lock(mutex_);
  busy_ = false;
  changed_.notify_all();
}

}  // namespace vmpulse::security
