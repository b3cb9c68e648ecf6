// Counts deadlocked threads, and says where they are.
#include <vmpulse/catalog.h>

#include <algorithm>
#include <map>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "format/vocabulary.h"
#include "jvm/hotspot/management.h"
#include "jvm/labels/capped_gauges.h"
#include "jvm/labels/names.h"
#include "jvm/probes/base/polling_probe.h"
#include "jvm/probes/waiting/deadlock_search.h"

namespace vmpulse::jvm {
namespace {

// At most so many new stacks are read in one search.
constexpr size_t kMaxNewStacks = 32;

class DeadlocksProbe : public PollingProbe {
 public:
  explicit DeadlocksProbe(Context& context)
      : PollingProbe(context),
        waits_(context.Shared<Waits>()),
        places_(context.NewCap(admission::kCounts), vmpulse_deadlocked_threads) {}

  bool Start(Java& java) override {
    waits_.inspector.threads.StartForLocks(java);
    context_.virtual_threads.Watch(java);
    return Bean(java, "Thread") != nullptr;
  }

  void Stop(Java& java) override {
    PollingProbe::Stop(java);
    places_.Clear();
  }

  [[nodiscard]] std::optional<Options::Duration> Period() const override {
    return context_.options.deadlock_interval;
  }
  void PollAtExit(Java& /*java*/) override {}

 private:
  struct Known {
    WeakReference<jthread> thread;
    std::string labels;
  };

  void Read(Java& java, PolledValues& out) override {
    JNIEnv* env = java.env();
    context_.virtual_threads.Refresh(java.env());
    java.EnsureCapacity(static_cast<jint>(known_.size()));
    std::vector<jthread> suspects;
    suspects.reserve(known_.size());
    for (const auto& [id, known] : known_) suspects.push_back(known.thread.Get(env));
    std::vector<DeadlockedThread> found;
    try {
      found = DeadlockSearch(context_, java).Run(suspects);
      Remember(java, found);
    } catch (const std::exception&) {
      places_.Clear();
      throw;
    }

    std::map<std::string, double> counts;
    for (const DeadlockedThread& member : found) {
      const auto known = known_.find(member.id);
      ++counts[known != known_.end() ? known->second.labels
                                     : JoinLabels({kUnspecified, Place().Labels()})];
    }
    places_.Replace(counts);
    out.Put(vocabulary::jvm_threads_deadlocked, static_cast<double>(found.size()));
    out.Put(
        vocabulary::jvm_threads_deadlocked_monitor,
        static_cast<double>(std::ranges::count_if(found, &DeadlockedThread::is_on_monitors_alone)));
  }

  // A deadlocked thread's stack never changes, so it is read only once.
  void Remember(Java& java, const std::vector<DeadlockedThread>& found) {
    std::set<jlong> ids;
    for (const DeadlockedThread& member : found) ids.insert(member.id);
    for (auto& [id, known] : known_) {
      if (!ids.contains(id)) known.thread.Reset(java.env());
    }
    std::erase_if(known_, [&ids](const auto& item) { return !ids.contains(item.first); });

    const CpuCharge charge(context_.walks.for_samples());
    Inspector& inspector = waits_.inspector;
    std::vector<jthread> fresh;
    for (const DeadlockedThread& member : found) {
      if (!known_.contains(member.id) && fresh.size() < kMaxNewStacks)
        fresh.push_back(member.thread);
    }
    std::vector<Stack> stacks = inspector.StacksOf(java, fresh);
    for (size_t i = 0; i < fresh.size(); ++i) {
      const auto lock_class =
          inspector.ClassOfLock(java, fresh[i], inspector.threads.Read(java, fresh[i]));
      std::string labels = JoinLabels({ClassLabel(lock_class.value_or(kUnspecified)),
                                       context_.places.Find(stacks[i]).Labels()});
      Known& known = known_[inspector.threads.Id(java.env(), fresh[i])];
      known.thread.Reset(java.env(), fresh[i]);
      known.labels = std::move(labels);
    }
  }

  Waits& waits_;
  CappedGauges places_;
  std::map<jlong, Known> known_;  // The deadlocked threads, by their ids.
};

}  // namespace

std::unique_ptr<Probe> MakeDeadlocksProbe(Context& context) {
  return std::make_unique<DeadlocksProbe>(context);
}

}  // namespace vmpulse::jvm
