// The heap that is in use, by where it was allocated. Samples of allocation are followed through
// weak references.
#include <vmpulse/catalog.h>

#include <array>
#include <atomic>
#include <mutex>
#include <string>
#include <utility>
#include <vector>

#include "jvm/hotspot/free_memory.h"
#include "jvm/labels/capped_gauges.h"
#include "jvm/labels/names.h"
#include "jvm/probes/base/probe.h"
#include "jvm/probes/leaks/heap_samples.h"
#include "jvm/probes/leaks/old_collections.h"
#include "jvm/probes/memory/placed_samples.h"

namespace vmpulse::jvm {
namespace {

constexpr Admission kLiveHeap{.least_amount = 2 << 20, .least_share = 0.01};
constexpr size_t kMaxHeapSamples = 4096;

// The large objects that are followed, and may be dead, add up to about this share of the heap. No
// more than that is added in a minute.
constexpr double kHeapShareOfLargeObjects = 0.03;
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
    samples_.DropAll(java.env());
    gauges_.Clear();
  }

  [[nodiscard]] std::optional<Options::Duration> Period() const override {
    return context_.options.interval;
  }
  [[nodiscard]] bool WantsEarlyPoll() const override { return has_many_fresh_; }

  void Poll(Java& java) override {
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
    const double factor =
        allocated.size < HeapSample::kLargeSize ? 1 : ChooseLarge(allocated.size, place);
    if (factor == 0) return;
    HeapSample sample{nullptr, allocated.size, allocated.bytes * factor, Clock::now(),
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
    for (HeapSample& sample : fresh_) samples_.Add(std::move(sample));
    fresh_.clear();
    has_many_fresh_ = false;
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
  std::vector<HeapSample> fresh_;  // Those that the poller has not seen yet.
  std::atomic<bool> has_many_fresh_ = false;
  HeapSamples samples_;
  Clock::time_point published_;
};

}  // namespace

std::unique_ptr<Probe> MakeLiveHeapProbe(Context& context) {
  return std::make_unique<LiveHeapProbe>(context);
}

}  // namespace vmpulse::jvm
