// Limits the memory that replies take while their clients are slow to read them.
#ifndef VMPULSE_HTTP_REPLY_LIMITER_H_
#define VMPULSE_HTTP_REPLY_LIMITER_H_

#include <chrono>
#include <condition_variable>
#include <cstddef>
#include <functional>
#include <list>
#include <mutex>

namespace vmpulse::http {

// Replies are made one at a time, and only while those being sent hold less than `capacity`. The
// newest request goes first, so it waits for one `grace` at most, however many slow readers came
// before it. Thread-safe.
class ReplyLimiter {
 public:
  using Clock = std::chrono::steady_clock;

  struct Limits {
    size_t capacity;
    Clock::duration
        grace;  // a reply that is older than this is cut off if a request needs its room
    Clock::duration timeout;  // how long a request waits for its turn
  };

  explicit ReplyLimiter(Limits limits) : limits_(limits) {}

  // Waits for its turn, and then calls `make`, which returns the size of the reply, and `send`.
  // `cut_off` may be called meanwhile on another thread, and must make `send` return. Returns false
  // if the timeout passed before its turn.
  bool Deliver(const std::function<size_t()>& make, const std::function<void()>& send,
               const std::function<void()>& cut_off);

  [[nodiscard]] size_t waiting() const;

 private:
  struct Reply {
    const std::function<void()>* cut_off;  // null once called
    size_t size = 0;
    Clock::time_point made_at;
  };
  using Replies = std::list<Reply>;

  bool AwaitTurn(std::unique_lock<std::mutex>& lock, Replies::iterator reply);
  [[nodiscard]] bool IsFull() const;

  // Cuts off the oldest reply if its grace is over. Returns when to call this again.
  Clock::time_point MakeRoom();

  const Limits limits_;
  mutable std::mutex mutex_;
  std::condition_variable changed_;

  // A reply moves through these lists in turn. In each, the oldest comes first.
  Replies waiting_;
  Replies making_;
  Replies sending_;
};

}  // namespace vmpulse::http

#endif  // VMPULSE_HTTP_REPLY_LIMITER_H_
