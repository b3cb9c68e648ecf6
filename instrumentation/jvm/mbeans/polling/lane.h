// A queue of beans that one thread at a time reads.
#ifndef VMPULSE_JVM_MBEANS_POLLING_LANE_H_
#define VMPULSE_JVM_MBEANS_POLLING_LANE_H_

#include <bit>
#include <cstdint>
#include <memory>
#include <optional>
#include <utility>
#include <vector>

#include "jvm/mbeans/beans/directory.h"
#include "jvm/mbeans/polling/pace.h"
#include "jvm/stacks/time_budget.h"

namespace vmpulse::jvm::mbeans {

// Fetches an object's first bytes, and the counts that std::make_shared keeps just before it.
inline void PrefetchShared(const void* object, size_t bytes) {
  constexpr size_t kCacheLine = 64;
  const uintptr_t counts = std::bit_cast<uintptr_t>(object) - sizeof(uint64_t);
  for (size_t offset = 0; offset < bytes + kCacheLine; offset += kCacheLine) {
    __builtin_prefetch(std::bit_cast<const void*>(counts + offset));
  }
}

// A round is one pass over the lane's beans. If a getter blocks, another thread finishes the round.
struct Lane {
  [[nodiscard]] bool IsInRound() const { return listing != nullptr; }

  void BeginRound(std::shared_ptr<const Listing> of_round, std::vector<uint32_t> positions) {
    listing = std::move(of_round);
    queue = std::move(positions);
    next = 0;
  }

  // Little of a poll's memory is still in a cache at the next poll. So while one bean is read, the
  // processor fetches the series of the next, the entries of the one after it, and a third bean.
  void PrefetchNext() const {
    if (next + 2 >= queue.size()) return;
    const auto ahead = [this](size_t places) { return listing->beans[queue[next + places]].get(); };
    PrefetchShared(ahead(2), sizeof(Bean));
    __builtin_prefetch(ahead(1)->entries.data());
    for (const Entry& entry : ahead(0)->entries) PrefetchShared(entry.series.get(), 0);
  }

  void EndRound() {
    BeginRound(nullptr, {});
    current.reset();
  }

  uint64_t worker = 0;  // The number of the thread that may work in the lane, or 0.
  std::shared_ptr<const Listing> listing;
  std::vector<uint32_t> queue;      // Positions in the listing.
  size_t next = 0;                  // In the queue.
  std::optional<uint32_t> current;  // The position of the bean that is being read.

  // How often the poller has looked since the last progress. Unlike a clock, that stands still
  // while the JVM is paused.
  int looks = 0;

  Clock::time_point began;  // The present or last round.
  Pace pace;
};

}  // namespace vmpulse::jvm::mbeans

#endif  // VMPULSE_JVM_MBEANS_POLLING_LANE_H_
