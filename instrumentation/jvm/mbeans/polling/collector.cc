#include "jvm/mbeans/polling/collector.h"

#include <algorithm>
#include <utility>

#include "common/files.h"
#include "jvm/jvmti/agent_thread.h"
#include "jvm/labels/admission.h"
#include "jvm/mbeans/beans/bean_reader.h"
#include "writer/writer.h"

namespace vmpulse::jvm::mbeans {
namespace {

constexpr Clock::duration kPatience = std::chrono::seconds(1);
constexpr Clock::duration kShortPatience = Collector::kTimeBetweenLooks;
constexpr std::chrono::seconds kMinStall{10};
constexpr std::chrono::seconds kWaitAfterFailedStart{15};
constexpr std::chrono::seconds kMaxWaitAtExit{1};

// Releases a lock for as long as it exists.
template <typename Lock>
class Unlocked {
 public:
  explicit Unlocked(Lock& lock) : lock_(lock) { lock_.unlock(); }
  ~Unlocked() { lock_.lock(); }
  Unlocked(const Unlocked&) = delete;
  Unlocked& operator=(const Unlocked&) = delete;

 private:
  Lock& lock_;
};

// Getters expect the class loader that an ordinary thread has.
void UseSystemClassLoader(Java& java) {
  jobject thread =
      java.CallStatic(java.Class("java/lang/Thread"), "currentThread", "()Ljava/lang/Thread;");
  java.Call<void>(thread, "setContextClassLoader", "(Ljava/lang/ClassLoader;)V",
                  java.CallStatic(java.Class("java/lang/ClassLoader"), "getSystemClassLoader",
                                  "()Ljava/lang/ClassLoader;"));
}

}  // namespace

void Collector::Start(const Settings& settings) {
  const Lock lock(mutex_);
  settings_ = settings;
  next_poll_ = {};
  wake_.notify_all();
}

void Collector::Stop() {
  std::shared_ptr<Directory> directory;  // Its destructor calls Java, after the lock is released.
  const Lock lock(mutex_);
  Dismiss();
  directory.swap(directory_);
  table_.SetListing(nullptr);
  file_.Withdraw();
}

void Collector::NoteExit() {
  const Lock lock(mutex_, kMaxWaitAtExit);
  if (!lock) return;
  Dismiss();
  file_.MarkCleanExit();
}

void Collector::Dismiss() {
  Reset(quick_);
  Reset(slow_);
  settings_.reset();
  is_polling_ = is_stalled_ = false;
  wake_.notify_all();
}

void Collector::Reset(Lane& lane) {
  if (lane.current) table_.LeaveBehind(*lane.listing->beans[*lane.current], "");
  lane = {};
}

void Collector::NoteWaiting() {
  const Lock lock(mutex_);
  if (!file_.has_generation()) Publish();
  ThrowLastError();
}

void Collector::ThrowLastError() {
  if (const auto error = std::exchange(error_, std::nullopt)) throw Error(*error);
}

void Collector::Look(Java& java) {
  // Publishing many series takes a while, and the other probes should not wait for that.
  const Lock lock(mutex_, std::chrono::milliseconds(1));
  if (!lock || !settings_) return;
  LookAt(quick_, java);
  LookAt(slow_, java);

  const Clock::duration stall = std::max<Clock::duration>(kMinStall, 2 * settings_->interval);
  const bool is_stalled = is_polling_ && quick_.looks * kTimeBetweenLooks > stall;
  if (!std::exchange(is_stalled_, is_stalled) && is_stalled) Publish();

  if (quick_.worker == 0) StartWorker(quick_, java);
  if (slow_.worker == 0 && slow_.IsInRound()) StartWorker(slow_, java);
  ThrowLastError();
}

// Once one getter is stuck, others are likely to be.
void Collector::LookAt(Lane& lane, Java& java) {
  ++lane.looks;
  const Clock::duration patience = table_.stuck().listed() == 0 ? kPatience : kShortPatience;
  if (!lane.current || lane.looks * kTimeBetweenLooks <= patience) return;
  // Beans that are only slow must never take so many threads that others are skipped.
  Bean& bean = *lane.listing->beans[*lane.current];
  if (!IsOverdue(bean) && table_.stuck().listed() + 1 >= StuckReads::kMaxOfType) return;
  std::optional<std::string> attribute = AwaitedAttribute(java, *lane.listing, *lane.current);
  if (!attribute) return;
  table_.LeaveBehind(bean, *std::move(attribute));
  lane.current.reset();
  lane.worker = 0;
  lane.looks = 0;
}

// The JVM prints a warning whenever it cannot start a thread, so that is not tried at every look.
void Collector::StartWorker(Lane& lane, Java& java) {
  if (Clock::now() < next_start_) return;
  next_start_ = Clock::now() + kWaitAfterFailedStart;
  const uint64_t worker = ++last_worker_;
  StartAgentThread(vm_, java, "vmpulse-mbeans",
                   [this, &lane, worker](JNIEnv* env) { Work(env, lane, worker); });
  lane.worker = worker;
  next_start_ = {};
}

void Collector::Work(JNIEnv* env, Lane& lane, uint64_t worker) {
  IgnoreErrors([&] {
    Java java(vm_, env);
    UseSystemClassLoader(java);
  });
  Lock lock(mutex_);
  const bool is_quick = &lane == &quick_;
  while (lane.worker == worker && (lane.IsInRound() || (is_quick && AwaitPoll(lock, worker)))) {
    const Clock::duration cpu_before = CpuCharge::CpuTime();
    try {
      if (!lane.IsInRound()) BeginPoll(lock, env, worker);
      ReadRound(lock, env, lane, worker);
    } catch (const std::exception& error) {
      if (lane.worker != worker) return;
      error_ = Error(Reason::kJvmError, error.what());
      table_.SetListing(nullptr);
    }
    if (lane.worker != worker) return;
    lane.EndRound();
    lane.pace.AddPoll(CpuCharge::CpuTime() - cpu_before);
    IgnoreErrors([&] {
      if (is_quick) EndPoll();
      // Half a poll is never published, because it would lack the beans that are still to be
      // learnt.
      if (!is_polling_) Publish();
    });
  }
  if (lane.worker == worker) lane.worker = 0;
}

bool Collector::AwaitPoll(Lock& lock, uint64_t worker) {
  while (quick_.worker == worker && Clock::now() < next_poll_) {
    wake_.wait_for(lock, next_poll_ - Clock::now());
  }
  return quick_.worker == worker;
}

void Collector::BeginPoll(Lock& lock, JNIEnv* env, uint64_t worker) {
  const Settings settings = settings_.value_or(Settings());
  is_polling_ = true;
  next_poll_ = Clock::time_point::max();
  quick_.began = Clock::now();
  quick_.looks = 0;

  // After an error, the next poll makes a new directory.
  std::shared_ptr<Directory> directory = std::move(directory_);
  std::shared_ptr<const Listing> listing;
  {
    const Unlocked unlocked(lock);
    std::shared_ptr<Directory> used = std::move(directory);
    Java java(vm_, env);
    if (const auto rules = loader_.Load(java, settings)) {
      if (!used) used = std::make_shared<Directory>(vm_, java);
      listing = used->List(java, rules);
    }
    directory = std::move(used);
  }
  if (quick_.worker != worker) {
    const Unlocked unlocked(lock);
    directory = nullptr;
    return;
  }
  directory_ = std::move(directory);
  // Under new rules, the slow beans have no series until they are read again.
  if (listing && table_.listing() && listing->rules != table_.listing()->rules) Reset(slow_);
  table_.SetListing(listing);
  quick_.BeginRound(listing, table_.Select(false));

  // The slow lane can begin only with a poll, so it takes the one nearest to its time.
  const Clock::time_point slow_due = slow_.began + slow_.pace.Stretch(settings.interval);
  if (slow_.IsInRound() || quick_.began + settings.interval / 2 < slow_due) return;
  if (std::vector<uint32_t> slow = table_.Select(true); !slow.empty()) {
    slow_.BeginRound(listing, std::move(slow));
    slow_.began = quick_.began;
  }
}

void Collector::ReadRound(Lock& lock, JNIEnv* env, Lane& lane, uint64_t worker) {
  if (lane.worker != worker || !lane.IsInRound()) return;
  BeanReader reader(vm_, env, lane.listing);
  while (lane.worker == worker && lane.next < lane.queue.size()) {
    const uint32_t position = lane.queue[lane.next++];
    lane.PrefetchNext();
    const std::shared_ptr<Bean> bean = lane.listing->beans[position];
    if (!table_.BeginRead(*bean, reader.rules(), &lane == &slow_)) continue;
    lane.current = position;
    lane.looks = 0;
    Reading reading(reader.rules().maker, bean->entries);
    Bean::Duration cost{};
    {
      const Unlocked unlocked(lock);
      cost = reader.Read(position, reading);
    }
    if (lane.worker == worker) lane.current.reset();
    table_.EndRead(*bean, reading, cost);
  }
}

void Collector::EndPoll() {
  const Clock::time_point now = Clock::now();
  is_polling_ = is_stalled_ = false;
  last_duration_ = now - quick_.began;
  last_end_ = std::chrono::system_clock::now();
  if (const auto& listing = table_.listing()) {
    const auto timeout = listing->rules->file.scrape_timeout;
    if (timeout && last_duration_ > *timeout) ++timeouts_;
  }
  // Start may have asked for another poll at once.
  const Clock::duration interval = quick_.pace.Stretch(settings_.value_or(Settings()).interval);
  next_poll_ = std::min(next_poll_, std::max(quick_.began + interval, now + interval / 2));
}

void Collector::Publish() {
  const auto* main_header =
      static_cast<const segment::Header*>(segment::Writer::Instance().Memory());
  if (!settings_ || main_header == nullptr) return;
  const bool has_failed = is_stalled_ || table_.stuck().AllowsNone() || !table_.listing();
  int error = file_.Open(settings_->folder, *main_header);
  if (error == 0) {
    error = table_.Publish(has_failed, Report(has_failed), file_);
    if (error != 0) table_.Publish(true, Report(true), file_);
  }
  if (error != 0) error_ = Error(Reason::kFolder, "cannot write the series: " + ErrorText(error));
}

OwnSeries Collector::Report(bool has_failed) const {
  const RuleLoader::Counts counts = loader_.counts();
  OwnSeries own;
  own.Add(vocabulary::jmx_scrape_error, has_failed ? 1 : 0);
  own.Add(vocabulary::jmx_scrape_timeout_total, static_cast<double>(timeouts_));
  own.Add(vocabulary::jmx_config_reload_success_total, static_cast<double>(counts.reloads));
  own.Add(vocabulary::jmx_config_reload_failure_total, static_cast<double>(counts.failures));
  own.Add(vocabulary::vmpulse_agent_mbean_poll_interval_seconds,
          Seconds(quick_.pace.Stretch(settings_.value_or(Settings()).interval)).count());
  if (last_end_) {
    own.Add(vocabulary::jmx_scrape_duration_seconds, Seconds(last_duration_).count());
    own.Add(vocabulary::vmpulse_agent_mbean_last_poll_timestamp_seconds,
            Seconds(last_end_->time_since_epoch()).count());
  }
  return own;
}

}  // namespace vmpulse::jvm::mbeans
