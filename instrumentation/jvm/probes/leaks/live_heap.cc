// The heap that is in use, by where it was allocated. Samples of allocation are followed through
// weak references.
#include <vmpulse/catalog.h>

#include <array>
#include <atomic>
#include <mutex>
#include <string>
#include <unordered_map>
#include <utility>
#include <vector>

#include "jvm/hotspot/free_memory.h"
#include "jvm/labels/capped_gauges.h"
#include "jvm/labels/names.h"
#include "jvm/probes/base/probe.h"
#include "jvm/probes/base/virtual_thread_guard.h"
#include "jvm/probes/leaks/heap_samples.h"
#include "jvm/probes/leaks/old_collections.h"
#include "jvm/probes/memory/placed_samples.h"

namespace vmpulse::jvm {
namespace {

constexpr Admission kLiveHeap{.least_amount = 2 << 20, .least_share = 0.01};
constexpr size_t kMaxHeapSamples = 4096;
constexpr size_t kMaxRecordHolders = 1024;

// The large objects that are followed, and may be dead, add up to about this share of the heap. No
// more than that is added in a minute.
constexpr double kHeapShareOfLargeObjects = 0.04;

struct ThinningOverAMinute : Thinning {
  ThinningOverAMinute() : Thinning(std::chrono::minutes(1)) {}
};

class LiveHeapProbe : public Probe {
 public:
  explicit LiveHeapProbe(Context& context)
      : context_(context),
        placed_(context.Shared<PlacedSamples>()),
        collections_(context.Shared<OldCollections>()),
        gauges_(context.NewCap(kLiveHeap), vmpulse_estimated_live_bytes),
        on_sample_(placed_.event.AddListener(std::bind_front(&LiveHeapProbe::OnSample, this))) {}

  bool Start(Java& java) override {
    if (!placed_.CanSupply(probe::live_heap)) {
      Stop(java);
      return false;
    }
    guard_.Start(java);
    if (on_sample_.is_enabled()) return true;
    collections_.Start(java);
    large_allowance_ = kHeapShareOfLargeObjects * static_cast<double>(MaxHeap());
    published_ = Clock::now();
    on_sample_.SetEnabled(true);
    return true;
  }

  void Stop(Java& java) override {
    on_sample_.SetEnabled(false);
    AdoptFresh();
    samples_.DropAll(java.env());
    gauges_.Clear();
  }

  [[nodiscard]] std::optional<Options::Duration> Period() const override {
    return context_.options.interval;
  }
  [[nodiscard]] bool WantsEarlyPoll() const override { return has_many_fresh_; }

  void Poll(Java& java) override {
    guard_.Check(java);
    AdoptFresh();
    const Clock::time_point settled = collections_.Update(java);
    JNIEnv* env = java.env();
    if (settled > published_ || samples_.size() > kMaxHeapSamples) {
      samples_.DropCollected(env);
      if (samples_.size() > kMaxHeapSamples * 3 / 4) samples_.KeepAbout(env, kMaxHeapSamples / 2);
    }
    if (settled > published_) {
      gauges_.Replace(samples_.BytesBefore(settled));
      published_ = settled;
    }
    samples_.LimitLarge(env, settled, large_allowance_);
  }

 private:
  void OnSample(const AllocationSample& allocated, const Place& place) {
    HeapSample sample{nullptr, allocated.size, allocated.bytes, Clock::now(),
                      JoinLabels({ClassLabel(allocated.signature), place.site, place.caller})};
    const bool is_large = sample.size >= HeapSample::kLargeSize;
    if (is_large && !ChooseLarge(sample)) return;
    sample.object = allocated.env->NewWeakGlobalRef(allocated.object);
    if (sample.object == nullptr) return allocated.env->ExceptionClear();
    std::unique_lock lock(mutex_);
    if (fresh_.size() >= kMaxHeapSamples) {  // The poller is stuck.
      lock.unlock();
      return allocated.env->DeleteWeakGlobalRef(sample.object);
    }
    fresh_large_size_ += is_large ? sample.size : 0;
    fresh_.push_back(std::move(sample));
    const bool are_many =
        fresh_.size() >= kMaxHeapSamples / 4 || fresh_large_size_ > large_allowance_;
    if (are_many && !has_many_fresh_.exchange(true)) context_.wakeup.Notify();
  }

  // A record is always chosen, since a site can set only a few dozen in its life. Of the rest, one
  // site gets at most half, so that its garbage does not hide another site's leak.
  bool ChooseLarge(HeapSample& sample) {
    const size_t key = std::hash<std::string>()(sample.labels);
    if (const std::lock_guard lock(mutex_);
        records_.size() < kMaxRecordHolders || records_.contains(key)) {
      sample.is_record = sample.size > 1.2 * records_[key];
      if (sample.is_record) records_[key] = sample.size;
    }
    if (sample.is_record) return true;
    sample.bytes *=
        large_by_site_[key % large_by_site_.size()].Choose(sample.size, large_allowance_ / 2);
    if (sample.bytes > 0) sample.bytes *= large_.Choose(sample.size, large_allowance_);
    return sample.bytes > 0;
  }

  void AdoptFresh() {
    const std::lock_guard lock(mutex_);
    for (HeapSample& sample : fresh_) samples_.Add(std::move(sample));
    fresh_.clear();
    fresh_large_size_ = 0;
    has_many_fresh_ = false;
  }

  Context& context_;
  PlacedSamples& placed_;
  OldCollections& collections_;
  CappedGauges gauges_;
  Listener& on_sample_;
  VirtualThreadGuard guard_{context_, limitation::no_allocation_samples};
  std::atomic<double> large_allowance_ = 0;
  ThinningOverAMinute large_;
  std::array<ThinningOverAMinute, 61> large_by_site_;

  std::mutex mutex_;
  std::vector<HeapSample> fresh_;  // Those that the poller has not seen yet.
  double fresh_large_size_ = 0;
  std::unordered_map<size_t, double> records_;  // The record size, by a hash of the labels.
  std::atomic<bool> has_many_fresh_ = false;
  HeapSamples samples_;
  Clock::time_point published_;
};

}  // namespace

std::unique_ptr<Probe> MakeLiveHeapProbe(Context& context) {
  return std::make_unique<LiveHeapProbe>(context);
}

}  // namespace vmpulse::jvm
