// Bytes allocated in each memory pool, from the JVM's record of each collector's last collection.
// The poller is woken after every pause to read that record.
//
// A listener for the JVM's GC notifications would miss no collection, but notifications are
// allocated on the heap. When the heap is full, each one causes another collection, without end.
#include <algorithm>

#include "format/vocabulary.h"
#include "jvm/hotspot/management.h"
#include "jvm/probes/base/polled_values.h"
#include "jvm/probes/base/probe.h"
#include "jvm/probes/memory/last_collection.h"

namespace vmpulse::jvm {
namespace {

class PoolAllocationProbe : public Probe {
 public:
  explicit PoolAllocationProbe(Context& context)
      : context_(context),
        on_pause_end_(context.events.AddListener<&jvmtiEventCallbacks::GarbageCollectionFinish>(
            [this] { OnPauseEnd(); })) {}

  bool Start(Java& java) override {
    if (on_pause_end_.is_enabled()) return true;
    if (collectors_.empty()) LookUp(java);
    for (Collector& collector : collectors_) collector.seen = CountOf(java, collector);
    context_.vm.Acquire({.can_generate_garbage_collection_events = 1});
    on_pause_end_.SetEnabled(true);
    return true;
  }

  void Stop(Java& /*java*/) override {
    wakes_after_pause_ = false;
    on_pause_end_.SetEnabled(false);
  }

  [[nodiscard]] std::optional<Options::Duration> Period() const override {
    return context_.options.interval;
  }
  [[nodiscard]] bool WantsEarlyPoll() const override { return wakes_after_pause_ && has_paused_; }

  // Reading allocates a little on the heap, so it may itself cause collections. If a read fails, or
  // pauses interrupt several reads in a row, the probe is not woken again until its period is over.
  void Poll(Java& java) override {
    constexpr int kMaxInterruptedReads = 3;
    wakes_after_pause_ = has_paused_ = false;
    Read(java);
    interrupted_reads_ = has_paused_ ? interrupted_reads_ + 1 : 0;
    wakes_after_pause_ = interrupted_reads_ < kMaxInterruptedReads;
  }

 private:
  struct Pool {
    std::string name;
    double last_used = 0;
    double growth = 0;
  };
  struct Collector {
    jobject bean;
    double seen = 0;
  };

  // All threads are stopped during this call, so it must not lock, allocate or call the JVM.
  void OnPauseEnd() {
    has_paused_ = true;
    if (wakes_after_pause_) context_.wakeup.Notify();
  }

  static double CountOf(Java& java, const Collector& collector) {
    return LongOf(java, collector.bean, "getCollectionCount");
  }

  void LookUp(Java& java) {
    const std::vector<jobject> collectors = Beans(java, "GarbageCollector");
    pools_.clear();
    for (jobject pool : Beans(java, "MemoryPool")) pools_.push_back({NameOfBean(java, pool)});
    PrepareLastCollection(context_.vm, java);
    for (jobject bean : collectors) collectors_.push_back({java.NewGlobal(bean)});
  }

  void Read(Java& java) {
    std::vector<Collection> collections;
    for (Collector& collector : collectors_) {
      if (CountOf(java, collector) == collector.seen) continue;
      std::optional<Collection> last =
          LastCollection(context_.vm, java, collector.bean, pools_.size());
      if (!last || last->number <= collector.seen) continue;
      // The pauses of ZGC and Shenandoah have beans of their own, which record no use.
      if (std::ranges::max(last->before) > 0) missed_ += last->number - collector.seen - 1;
      collector.seen = last->number;
      collections.push_back(*std::move(last));
    }
    std::ranges::stable_sort(collections, {}, &Collection::end_ms);
    for (const Collection& collection : collections) Count(collection);
    out_.Put(vocabulary::vmpulse_agent_missed_collections_total, missed_);
  }

  // Counts as Prometheus' Java client does: a pool's growth since the last collection, plus its
  // growth during this one.
  void Count(const Collection& collection) {
    for (size_t i = 0; i < pools_.size(); ++i) {
      Pool& pool = pools_[i];
      pool.growth += std::max(collection.before[i] - pool.last_used, 0.0) +
                     std::max(collection.after[i] - collection.before[i], 0.0);
      pool.last_used = collection.after[i];
      if (pool.growth == 0) continue;
      out_.Put(vocabulary::jvm_memory_pool_allocated_bytes_total, pool.growth, {pool.name.c_str()});
    }
  }

  Context& context_;
  Listener& on_pause_end_;
  std::vector<Collector> collectors_;
  std::vector<Pool> pools_;
  double missed_ = 0;
  PolledValues out_;
  int interrupted_reads_ = 0;
  std::atomic<bool> wakes_after_pause_ = false;
  std::atomic<bool> has_paused_ = false;
};

}  // namespace

std::unique_ptr<Probe> MakePoolAllocationProbe(Context& context) {
  return std::make_unique<PoolAllocationProbe>(context);
}

}  // namespace vmpulse::jvm
