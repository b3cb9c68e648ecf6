// Bounds the memory of replies that their clients are slow to take.
#ifndef VMPULSE_HTTP_OUTBOX_H_
#define VMPULSE_HTTP_OUTBOX_H_

#include <chrono>
#include <condition_variable>
#include <cstddef>
#include <functional>
#include <list>
#include <mutex>

namespace vmpulse::http {

// Replies are made one at a time, and only while those being sent hold less than `capacity`. The
// newest request goes first, so however many slow readers came before it, it waits for one `grace`
// at most. Thread-safe.
class Outbox {
 public:
  using Clock = std::chrono::steady_clock;

  struct Limits {
    size_t capacity;
    Clock::duration grace;     // after this, a reply that is in the way is cut off
    Clock::duration patience;  // how long a request waits for its turn
  };

  explicit Outbox(Limits limits) : limits_(limits) {}

  // In its turn, calls `make`, which returns the size of the reply, and then `send`. `cut_off` may
  // be called meanwhile on another thread, and must make `send` return. False if no turn came.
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

  // Returns when to ask again.
  Clock::time_point MakeRoom();

  const Limits limits_;
  mutable std::mutex mutex_;
  std::condition_variable changed_;

  // A reply moves through these. In each, the oldest comes first.
  Replies waiting_;
  Replies making_;
  Replies sending_;
};

}  // namespace vmpulse::http

#endif  // VMPULSE_HTTP_OUTBOX_H_
