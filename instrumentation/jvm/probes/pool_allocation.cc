// Bytes allocated per memory pool, from the JVM's record of each collector's last collection. The
// poller is woken to read that after every pause.
//
// A listener for the JVM's notifications would miss none, but those are made on the heap. When that
// is full each causes another collection, without end.
#include <algorithm>

#include "format/vocabulary.h"
#include "jvm/management.h"
#include "jvm/probes/last_collection.h"
#include "jvm/probes/probe.h"
#include "jvm/readings.h"

namespace vmpulse::jvm {
namespace {

class PoolAllocation : public Probe {
 public:
  explicit PoolAllocation(Context& context) : context_(context) {
    instance = this;
    earlier_callback_ = std::exchange(context.vm.callbacks().GarbageCollectionFinish, OnPauseEnd);
  }

  bool Start(Java& java) override {
    if (is_on_) return true;
    if (collectors_.empty()) LookUp(java);
    for (Collector& collector : collectors_) collector.seen = CountOf(java, collector);
    context_.vm.Acquire({.can_generate_garbage_collection_events = 1});
    context_.vm.Listen({JVMTI_EVENT_GARBAGE_COLLECTION_FINISH}, true);
    return is_on_ = true;
  }

  void Stop(Java& /*java*/) override { is_on_ = is_alert_ = false; }

  [[nodiscard]] std::optional<Options::Duration> Period() const override {
    return context_.options.interval;
  }
  [[nodiscard]] bool IsUrgent() const override { return is_alert_ && has_paused_; }

  // Reading allocates a little. If it fails, or is overtaken by a pause several times in a row, it
  // may itself be causing the collections, and rests until its period is up.
  void Poll(Java& java) override {
    constexpr int kMostOvertakings = 3;
    is_alert_ = has_paused_ = false;
    Read(java);
    overtakings_ = has_paused_ ? overtakings_ + 1 : 0;
    is_alert_ = overtakings_ < kMostOvertakings;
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

  static void JNICALL OnPauseEnd(jvmtiEnv* jvmti) {
    if (instance->earlier_callback_ != nullptr) instance->earlier_callback_(jvmti);
    instance->has_paused_ = true;
    if (instance->is_alert_) instance->context_.doorbell.Ring();
  }

  static double CountOf(Java& java, const Collector& collector) {
    return LongOf(java, collector.bean, "getCollectionCount");
  }

  void LookUp(Java& java) {
    const std::vector<jobject> collectors = Beans(java, "GarbageCollector");
    LoadExtensions(context_.vm, java);
    for (jobject pool : Beans(java, "MemoryPool")) pools_.push_back({NameOfBean(java, pool)});
    for (jobject bean : collectors) collectors_.push_back({java.Keep(bean)});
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

  // As the Java client has it: what a pool grew by since the last collection, and during this one.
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

  static inline PoolAllocation* instance = nullptr;
  Context& context_;
  jvmtiEventGarbageCollectionFinish earlier_callback_;
  std::vector<Collector> collectors_;
  std::vector<Pool> pools_;
  double missed_ = 0;
  Readings out_;
  bool is_on_ = false;
  int overtakings_ = 0;
  std::atomic<bool> is_alert_ = false;
  std::atomic<bool> has_paused_ = false;
};

}  // namespace

std::unique_ptr<Probe> MakePoolAllocation(Context& context) {
  return std::make_unique<PoolAllocation>(context);
}

}  // namespace vmpulse::jvm
