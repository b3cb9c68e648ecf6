// The heap that is in use, by where it was allocated. Samples of allocation are followed through
// weak references.
#include <vmpulse/catalog.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <map>
#include <mutex>
#include <string>
#include <utility>
#include <vector>

#include "jvm/hotspot/free_memory.h"
#include "jvm/labels/capped_gauges.h"
#include "jvm/labels/names.h"
#include "jvm/probes/base/probe.h"
#include "jvm/probes/leaks/old_collections.h"
#include "jvm/probes/memory/placed_samples.h"

namespace vmpulse::jvm {
namespace {

constexpr Admission kLiveHeap{.least_amount = 2 << 20, .least_share = 0.01};
constexpr size_t kMaxHeapSamples = 4096;

// G1 and ZGC free a dead array of this size at the next young collection, unless a weak reference
// points to it. So in a minute, those that are followed may add up to only a part of the heap.
constexpr double kLargeObject = 256 << 10;
constexpr double kHeapShareOfLargeObjects = 0.05;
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
    DropIf(java.env(), [](Sample&) { return true; });
    gauges_.Clear();
  }

  [[nodiscard]] std::optional<Options::Duration> Period() const override {
    return context_.options.interval;
  }
  [[nodiscard]] bool WantsEarlyPoll() const override { return has_many_fresh_; }

  void Poll(Java& java) override {
    AdoptFresh();
    const Clock::time_point settled = collections_.Update(java);
    if (settled <= published_ && samples_.size() <= kMaxHeapSamples) return;
    JNIEnv* env = java.env();
    DropIf(env, [env](Sample& sample) { return env->IsSameObject(sample.object, nullptr) != 0; });
    if (settled > published_) Publish(settled);
    if (samples_.size() <= kMaxHeapSamples * 3 / 4) return;
    double sum = 0;
    for (const Sample& sample : samples_) sum += sample.bytes;
    DropIf(env,
           [sum](Sample& sample) { return !KeepAmong(sample.bytes, sum, kMaxHeapSamples / 2); });
  }

 private:
  struct Sample {
    jweak object;
    double bytes;
    Clock::time_point birth;
    std::string labels;
  };

  void OnSample(const AllocationSample& allocated, const Place& place) {
    const double factor = allocated.size < kLargeObject ? 1 : ChooseLarge(allocated.size, place);
    if (factor == 0) return;
    Sample sample{nullptr, allocated.bytes * factor, Clock::now(),
                  JoinLabels({ClassLabel(allocated.signature), place.site, place.caller})};
    sample.object = allocated.env->NewWeakGlobalRef(allocated.object);
    if (sample.object == nullptr) return allocated.env->ExceptionClear();
    std::unique_lock lock(mutex_);
    if (fresh_.size() >= kMaxHeapSamples) {  // The poller is stuck.
      lock.unlock();
      return allocated.env->DeleteWeakGlobalRef(sample.object);
    }
    fresh_.push_back(std::move(sample));
    if (fresh_.size() >= kMaxHeapSamples / 4 && !has_many_fresh_.exchange(true)) {
      context_.wakeup.Notify();
    }
  }

  // One site gets at most half, so that its garbage does not hide another site's leak.
  double ChooseLarge(double size, const Place& place) {
    Thinning& of_site =
        large_by_site_[std::hash<std::string>()(place.site) % large_by_site_.size()];
    const double in_site = of_site.Choose(size, large_allowance_ / 2);
    return in_site == 0 ? 0 : in_site * large_.Choose(size, large_allowance_);
  }

  void AdoptFresh() {
    const std::lock_guard lock(mutex_);
    std::ranges::move(fresh_, std::back_inserter(samples_));
    fresh_.clear();
    has_many_fresh_ = false;
  }

  template <typename Predicate>
  void DropIf(JNIEnv* env, Predicate should_drop) {
    for (Sample& sample : samples_) {
      if (should_drop(sample)) env->DeleteWeakGlobalRef(std::exchange(sample.object, nullptr));
    }
    std::erase_if(samples_, [](const Sample& sample) { return sample.object == nullptr; });
  }

  void Publish(Clock::time_point settled) {
    std::map<std::string, double> bytes;
    for (const Sample& sample : samples_) {
      if (sample.birth < settled) bytes[sample.labels] += sample.bytes;
    }
    gauges_.Replace(bytes);
    published_ = settled;
  }

  Context& context_;
  PlacedSamples& placed_;
  OldCollections& collections_;
  CappedGauges gauges_;
  Listener& on_sample_;
  std::atomic<double> large_allowance_ = 0;
  ThinningOverAMinute large_;
  std::array<ThinningOverAMinute, 61> large_by_site_;

  std::mutex mutex_;
  std::vector<Sample> fresh_;  // Those that the poller has not seen yet.
  std::atomic<bool> has_many_fresh_ = false;
  std::vector<Sample> samples_;
  Clock::time_point published_;
};

}  // namespace

std::unique_ptr<Probe> MakeLiveHeapProbe(Context& context) {
  return std::make_unique<LiveHeapProbe>(context);
}

}  // namespace vmpulse::jvm
