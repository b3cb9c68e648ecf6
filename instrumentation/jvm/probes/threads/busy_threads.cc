// Samples the stacks of busy threads, and gives each sample the CPU time since the last one.
#include <vmpulse/catalog.h>

#include <algorithm>
#include <map>
#include <utility>
#include <vector>

#include "jvm/probes/base/random.h"
#include "jvm/probes/threads/busy_finder.h"
#include "jvm/probes/threads/tasks.h"

namespace vmpulse::jvm {
namespace {

// The weight is the time for which a thread was busy, so that a method matters just as much when it
// gets little of a core.
constexpr Admission kBusyPlaces{.least_amount = 0.2};
// While threads take turns, a sample weighs no more than this, so that one alone admits nothing.
constexpr auto kWeightOfTurn = std::chrono::milliseconds(500);
constexpr size_t kWalksPerTick = 2;

// A walk waits until its thread gets a core and leaves a counted loop. Meanwhile the poller does
// nothing else, so the next walk is put off for a multiple of that time.
constexpr int kPauseToWait = 10;
// While JVMTI walks a platform thread, newer JDKs let no virtual thread mount or unmount.
constexpr int kPauseToWaitOfVirtualThreads = 200;

class BusyThreadsProbe : public Probe {
 public:
  explicit BusyThreadsProbe(Context& context)
      : context_(context),
        table_(context.Shared<TaskTable>()),
        cap_(context.NewCap(kBusyPlaces)),
        seconds_(cap_, vmpulse_estimated_busy_seconds_total) {}

  bool Start(Java& java) override {
    if (context_.walks.stops_jvm() &&
        context_.options.mode(probe::busy_threads) != ProbeMode::kOn) {
      Stop(java);
      return false;
    }
    context_.virtual_threads.Watch(java);
    table_.AddUser(java, *this);
    return true;
  }

  void Stop(Java& /*java*/) override {
    table_.RemoveUser(*this);
    finder_ = {};
    busy_.clear();
  }

  [[nodiscard]] std::optional<Options::Duration> Period() const override { return gap_; }

  void Poll(Java& java) override {
    // The gaps are random, so that samples do not keep step with the application.
    gap_ = Options::Duration(150 + random_.Below(200));
    // The probe thread_pools updates the table, if it is on.
    if (Clock::now() - table_.updated_at() > context_.options.interval + 2 * gap_)
      table_.Update(java);
    if (const auto ids = finder_.Look(table_)) Follow(*ids);
    const Clock::time_point now = Clock::now();
    if (!busy_.empty() && now >= no_walks_until_ && context_.walks.for_samples().HasRoom(now)) {
      TakeSamples(java, now);
    }
  }

  void PollAtExit(Java& /*java*/) override {}

 private:
  struct LastSample {
    Clock::time_point time;
    Clock::duration cpu_time;
  };

  void Follow(const std::set<pid_t>& ids) {
    std::erase_if(busy_, [&ids](const auto& entry) { return !ids.contains(entry.first); });
    if (busy_.empty()) sampled_at_ = Clock::now();
    for (const pid_t id : ids) {
      if (const auto cpu_time = Task(id).CpuTime())
        busy_.try_emplace(id, LastSample{Clock::now(), *cpu_time});
    }
  }

  // The threads take turns. One that sleeps or waits now is not where it uses the CPU.
  void TakeSamples(Java& java, Clock::time_point now) {
    const CpuCharge charge(context_.walks.for_samples());
    const auto max_weight =
        std::max<Clock::duration>(kWeightOfTurn, now - std::exchange(sampled_at_, now));
    for (size_t i = 0; i < std::min(kWalksPerTick, busy_.size()); ++i) {
      if (no_walks_until_ > now + gap_) break;
      auto next = busy_.upper_bound(last_id_);
      auto& [id, last] = *(next == busy_.end() ? busy_.begin() : next);
      last_id_ = id;
      const auto known = table_.threads().find(id);
      const auto cpu_time = Task(id).CpuTime();
      if (known == table_.threads().end() || !cpu_time || *cpu_time <= last.cpu_time) continue;
      if (!Task(id).IsRunnable()) continue;
      const std::optional<Place> place = FindPlace(java, known->second.java_id);
      if (!place) continue;

      const Seconds weight = std::min(now - last.time, max_weight);
      const std::string labels = JoinLabels({known->second.pool, place->site, place->caller});
      seconds_.Add(cap_.AddWeight(cap_.Find(labels), weight.count()),
                   Seconds(*cpu_time - last.cpu_time).count());
      last = {now, *cpu_time};
    }
  }

  // Returns nothing if the thread has ended, or if its virtual thread has left it during the walk.
  std::optional<Place> FindPlace(Java& java, jlong java_id) {
    JavaThreads& threads = table_.java_threads;
    const std::vector<jthread> all = threads.PlatformThreads(java);
    const auto found = std::ranges::find(
        all, java_id, [&](jthread thread) { return threads.Id(java.env(), thread); });
    if (found == all.end()) return std::nullopt;

    jthread target = threads.Mounted(java, *found);
    const bool is_virtual = target != *found;
    const Clock::time_point start = Clock::now();
    Stack stack = is_virtual ? context_.walks.OfUnmounted(java, target)
                             : std::move(context_.walks.Of(java, {&target, 1}).front());
    const Clock::time_point end = Clock::now();
    const bool holds_up_others = !is_virtual && context_.virtual_threads.is_in_use();
    no_walks_until_ =
        std::max(no_walks_until_, start) +
        (end - start) * (holds_up_others ? kPauseToWaitOfVirtualThreads : kPauseToWait);
    if (java.env()->IsSameObject(target, threads.Mounted(java, *found)) == JNI_FALSE)
      return std::nullopt;
    return context_.places.Find(stack);
  }

  Context& context_;
  TaskTable& table_;
  LabelCap& cap_;
  CappedFractionalCounters seconds_;
  BusyFinder finder_;
  std::map<pid_t, LastSample> busy_;
  pid_t last_id_ = 0;
  Random random_;
  Options::Duration gap_{};
  Clock::time_point sampled_at_;
  Clock::time_point no_walks_until_;
};

}  // namespace

std::unique_ptr<Probe> MakeBusyThreadsProbe(Context& context) {
  return std::make_unique<BusyThreadsProbe>(context);
}

}  // namespace vmpulse::jvm
