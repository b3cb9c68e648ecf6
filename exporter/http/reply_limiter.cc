#include "http/reply_limiter.h"

#include <algorithm>
#include <iterator>
#include <utility>

namespace vmpulse::http {

bool ReplyLimiter::Deliver(const std::function<size_t()>& make, const std::function<void()>& send,
                           const std::function<void()>& cut_off) {
  std::unique_lock lock(mutex_);
  Replies* stage = &waiting_;
  const auto reply = waiting_.insert(waiting_.end(), {.cut_off = &cut_off});
  const auto move_to = [&](Replies& next) {
    next.splice(next.end(), *std::exchange(stage, &next), reply);
    changed_.notify_all();
  };
  const auto leave = [&] {
    if (!lock) lock.lock();
    stage->erase(reply);
    changed_.notify_all();
  };

  const bool has_turn = AwaitTurn(lock, reply);
  try {
    if (has_turn) {
      move_to(making_);
      lock.unlock();
      const size_t size = make();
      lock.lock();
      reply->size = size;
      reply->made_at = Clock::now();
      move_to(sending_);
      lock.unlock();
      send();
    }
  } catch (...) {
    leave();
    throw;
  }
  leave();
  return has_turn;
}

size_t ReplyLimiter::waiting() const {
  const std::scoped_lock lock(mutex_);
  return waiting_.size();
}

bool ReplyLimiter::AwaitTurn(std::unique_lock<std::mutex>& lock, Replies::iterator reply) {
  const Clock::time_point deadline = Clock::now() + limits_.timeout;
  do {
    const bool is_next = making_.empty() && std::next(reply) == waiting_.end();
    if (is_next && !IsFull()) return true;
    changed_.wait_until(lock, is_next ? std::min(MakeRoom(), deadline) : deadline);
  } while (Clock::now() < deadline);
  return false;
}

bool ReplyLimiter::IsFull() const {
  size_t held = 0;
  for (const Reply& reply : sending_) held += reply.size;
  return held >= limits_.capacity;
}

// Only one reply is cut off at a time, because that may free enough.
ReplyLimiter::Clock::time_point ReplyLimiter::MakeRoom() {
  Reply& oldest = sending_.front();
  const Clock::time_point due = oldest.made_at + limits_.grace;
  if (Clock::now() < due) return due;
  if (oldest.cut_off != nullptr) (*std::exchange(oldest.cut_off, nullptr))();
  return Clock::time_point::max();
}

}  // namespace vmpulse::http
