#include "world.h"

#include "statistics.h"

namespace example {

void World::Enter() {
  std::unique_lock lock(mutex_);
  changed_.wait(lock, [this] { return !stopping_; });
  ++inside_;
}

void World::Leave() {
  const std::lock_guard lock(mutex_);
  if (--inside_ == 0) changed_.notify_all();
}

void World::Stop(const std::function<void()>& operation) {
  Leave();
  std::unique_lock lock(mutex_);
  changed_.wait(lock, [this] { return !stopping_; });
  stopping_ = true;
  changed_.wait(lock, [this] { return inside_ == 0; });
  operation();
  if (const Statistics* statistics = Counting()) statistics->safepoints.Add();
  stopping_ = false;
  ++inside_;
  changed_.notify_all();
}

void World::Await(const std::function<bool()>& condition) {
  Leave();
  std::unique_lock lock(mutex_);
  ++waiting_;
  changed_.wait(lock, [&] { return !stopping_ && condition(); });
  --waiting_;
  ++inside_;
}

void World::Wake() {
  if (waiting_ == 0) return;
  const std::lock_guard lock(mutex_);
  changed_.notify_all();
}

}  // namespace example
