// Times a thread from the event in which it blocks to the one in which it goes on.
#ifndef VMPULSE_JVM_PROBES_BLOCKING_H_
#define VMPULSE_JVM_PROBES_BLOCKING_H_

#include <jvmti.h>
#include <vmpulse/vmpulse.h>

#include <atomic>
#include <chrono>
#include <optional>
#include <string>

#include "jvm/java_calls.h"
#include "jvm/labels/capped_family.h"
#include "jvm/vm.h"

namespace vmpulse::jvm {

// One spell of blocking. All that takes time is looked up when it begins, because when it ends the
// thread holds the application's lock.
class Episode {
 public:
  enum class Kind { kNone, kEnter, kWait, kPark };
  using Time = std::chrono::steady_clock::time_point;

  // Time that goes to one series.
  struct Account {
    LabelCap* cap = nullptr;
    LabelCap::Ticket ticket;
    vmpulse_fractional_counter seconds{};
  };

  // Adds its time to its accounts, and returns that in seconds.
  double Settle() const;

  Kind kind = Kind::kNone;
  Time start;
  Account by_class;
  Account by_site;
};

// A family of episodes and the family of their time, under one cap.
struct Ledger {
  Ledger(LabelCap& label_cap, vmpulse_counter (*count_family)(const char*),
         vmpulse_fractional_counter (*time_family)(const char*))
      : cap(label_cap), counts(cap, count_family), seconds(cap, time_family) {}

  Episode::Account Open(const LabelCap::Ticket& ticket) {
    return {&cap, ticket, seconds[ticket.slot]};
  }
  void Count(const Episode::Account& account) { vmpulse_add(counts[account.ticket.slot], 1); }

  LabelCap& cap;
  Counts counts;
  Amounts seconds;
};

// Thread-safe. `thread` is always the calling thread, which may be virtual.
class Blocking {
 public:
  Blocking(const Vm& vm, LabelCap& sites);

  // Before any event uses this object.
  void Start(Java& java);
  void set_finds_sites(bool finds_sites) { finds_sites_ = finds_sites; }

  [[nodiscard]] bool IsVirtual(JNIEnv* env, jthread thread) const;

  // The account of the object's class.
  Episode::Account ClassOf(JNIEnv* env, jobject object, Ledger& ledger) const {
    return ledger.Open(ledger.cap.FindClass(vm_.SignatureOf(env, object).get()));
  }

  // The account of the first method outside the JDK. An empty one if sites are off.
  Episode::Account Site(JNIEnv* env, jthread thread);

  // Keeps an episode until the event that ends it. Events can be unpaired, so Take finds nothing
  // unless the episode is of that kind, and began while its probe was on, that is after `since`.
  void Keep(JNIEnv* env, jthread thread, const Episode& episode) const;
  std::optional<Episode> Take(JNIEnv* env, jthread thread, Episode::Kind kind,
                              Episode::Time since) const;

 private:
  std::string FindSite(JNIEnv* env, jthread thread) const;
  [[nodiscard]] std::optional<std::string> SiteUnlessJdk(JNIEnv* env, jmethodID method) const;
  [[nodiscard]] bool IsOfJdk(JNIEnv* env, jclass type, std::string_view signature) const;

  const Vm& vm_;
  LabelCap& sites_;
  Amounts site_seconds_;
  std::atomic<bool> finds_sites_ = false;
  std::atomic<jclass> virtual_thread_ = nullptr;
};

}  // namespace vmpulse::jvm

#endif  // VMPULSE_JVM_PROBES_BLOCKING_H_
