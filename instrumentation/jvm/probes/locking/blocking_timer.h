// Times a thread from the event in which it blocks to the event in which it resumes.
#ifndef VMPULSE_JVM_PROBES_LOCKING_BLOCKING_TIMER_H_
#define VMPULSE_JVM_PROBES_LOCKING_BLOCKING_TIMER_H_

#include <jvmti.h>

#include <atomic>
#include <optional>
#include <string>
#include <string_view>

#include "jvm/labels/timed_families.h"
#include "jvm/probes/base/probe.h"

namespace vmpulse::jvm {

// One period in which a thread is blocked. Its series are looked up when it begins, because when it
// ends the thread holds the application's lock.
struct BlockedPeriod {
  enum class Kind { kNone, kEnter, kWait, kPark };

  // Adds the seconds since the start to both series, and returns them.
  double Finish() const;

  Kind kind = Kind::kNone;
  Clock::time_point start;
  SecondsSeries by_class;
  SecondsSeries by_site;
};

// The probes `monitors`, `locks` and `sites` share one timer. It is thread-safe. The argument
// `thread` is always the calling thread, which may be virtual.
class BlockingTimer {
 public:
  explicit BlockingTimer(Context& context);

  // Must be called before any event uses this object.
  void Start(Java& java);
  void set_finds_sites(bool finds_sites) { finds_sites_ = finds_sites; }

  [[nodiscard]] bool IsVirtual(JNIEnv* env, jthread thread) const;

  // Returns the series for the object's class.
  SecondsSeries ClassOf(JNIEnv* env, jobject object, TimedFamilies& families) const {
    return families.FindClass(vm_.SignatureOf(env, object).get());
  }
  // Returns the series for the thread's top method outside the JDK, or none if sites are off.
  SecondsSeries Site(JNIEnv* env, jthread thread);

  // Stores a period with its thread, until the event that ends it.
  void Store(JNIEnv* env, jthread thread, const BlockedPeriod& period) const;
  // The JVM's events can be unpaired. So this returns the stored period only if it is of that kind
  // and began after `since`, the time at which its probe was switched on.
  std::optional<BlockedPeriod> TakeStored(JNIEnv* env, jthread thread, BlockedPeriod::Kind kind,
                                          Clock::time_point since) const;

 private:
  std::string FindSite(JNIEnv* env, jthread thread) const;
  [[nodiscard]] std::optional<std::string> SiteUnlessJdk(JNIEnv* env, jmethodID method) const;
  [[nodiscard]] bool IsOfJdk(JNIEnv* env, jclass type, std::string_view signature) const;

  const Vm& vm_;
  LabelCap& sites_;
  CappedFractionalCounters site_seconds_;
  std::atomic<bool> finds_sites_ = false;
  std::atomic<jclass> virtual_thread_ = nullptr;
};

}  // namespace vmpulse::jvm

#endif  // VMPULSE_JVM_PROBES_LOCKING_BLOCKING_TIMER_H_
