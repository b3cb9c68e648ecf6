// Live platform threads, by the method that started them.
#include <vmpulse/catalog.h>

#include <atomic>
#include <map>
#include <mutex>
#include <string>
#include <unordered_map>
#include <utility>

#include "jvm/labels/capped_gauges.h"
#include "jvm/probes/threads/task_table.h"

namespace vmpulse::jvm {
namespace {

using StartThread = void (*)(JNIEnv*, jobject);

constexpr Admission kThreadSites{.first_come_share = 0.25, .least_amount = 4};
// Waits and exceptions can be so frequent that a thread's start would never find room in the
// budget. So this share of the budget may be spent in advance, at their expense.
constexpr double kReserveOfThreadStarts = 0.1;
// Most of so many new threads have ended by the next poll.
constexpr size_t kMaxStartsBetweenPolls = 16384;

class ThreadSitesProbe : public Probe {
 public:
  explicit ThreadSitesProbe(Context& context)
      : context_(context),
        threads_(context.Shared<TaskTable>().java_threads),
        gauges_(context.NewCap(kThreadSites), vmpulse_site_threads),
        wrapper_(context.events, context.binds, reinterpret_cast<void*>(WrappedStart)) {
    instance = this;
  }

  bool Start(Java& java) override {
    threads_.FindFields(java);
    reserve_.set_share(context_.options.stack_budget * kReserveOfThreadStarts);
    if (jvm_start_ == nullptr)
      jvm_start_ = reinterpret_cast<StartThread>(Vm::Function("JVM_StartThread"));
    wrapper_.Install(java, java.Class("java/lang/Thread"),
                     {"start0", "()V", reinterpret_cast<void*>(PlainStart)});
    is_on_ = true;
    return true;
  }

  void Stop(Java& /*java*/) override {
    is_on_ = false;
    gauges_.Clear();
  }

  [[nodiscard]] std::optional<Options::Duration> Period() const override {
    return context_.options.interval;
  }

  // A thread is recorded after it has started, so one that is not in the JVM's list has ended.
  void Poll(Java& java) override {
    places_.merge(TakeStarts());
    PlacesById alive;
    std::map<std::string, double> counts;
    double unknown = 0;
    for (jthread thread : threads_.PlatformThreads(java)) {
      auto place = places_.extract(threads_.Id(java.env(), thread));
      ++(place ? counts[place.mapped()] : unknown);
      alive.insert(std::move(place));
    }
    places_ = std::move(alive);
    counts[Place().Labels()] += unknown;
    gauges_.Replace(counts);
  }

 private:
  using PlacesById = std::unordered_map<jlong, std::string>;

  static void JNICALL PlainStart(JNIEnv* env, jobject thread) { instance->jvm_start_(env, thread); }

  static void JNICALL WrappedStart(JNIEnv* env, jobject thread) {
    static constinit thread_local ReentryGuard reentry;
    if (!reentry.Enter()) return PlainStart(env, thread);
    reinterpret_cast<StartThread>(instance->wrapper_.next())(env, thread);
    reentry.Leave();
    if (instance->is_on_ && env->ExceptionCheck() == JNI_FALSE)
      UnlessAgentWork([&] { instance->Record(env, thread); });
  }

  void Record(JNIEnv* env, jthread thread) {
    const Clock::time_point now = Clock::now();
    std::optional<CpuCharge> reserve_charge;
    if (!context_.walks.in_events().HasRoom(now)) {
      if (!reserve_.HasRoom(now)) return;
      reserve_charge.emplace(reserve_);
    }
    const CpuCharge charge(context_.walks.in_events());
    // Carriers and the JDK's other helpers are started by whichever code first needs them.
    if (std::string_view(context_.vm.SignatureOf(env, thread).get()).starts_with("Ljdk/internal/"))
      return;
    Stack stack(context_.vm, env);
    std::string labels = context_.places.Find(stack).Labels();
    const jlong id = threads_.Id(env, thread);
    const std::lock_guard lock(mutex_);
    if (starts_.size() < kMaxStartsBetweenPolls) starts_.emplace(id, std::move(labels));
  }

  PlacesById TakeStarts() {
    const std::lock_guard lock(mutex_);
    return std::exchange(starts_, {});
  }

  static inline ThreadSitesProbe* instance = nullptr;
  Context& context_;
  JavaThreads& threads_;
  CappedGauges gauges_;
  MethodWrapper wrapper_;
  StartThread jvm_start_ = nullptr;
  TimeBudget reserve_{std::chrono::milliseconds(5)};
  std::atomic<bool> is_on_ = false;
  PlacesById places_;  // Only the poller uses these.
  std::mutex mutex_;
  PlacesById starts_;  // Those since the last poll. The mutex guards them.
};

}  // namespace

std::unique_ptr<Probe> MakeThreadSitesProbe(Context& context) {
  return std::make_unique<ThreadSitesProbe>(context);
}

}  // namespace vmpulse::jvm
