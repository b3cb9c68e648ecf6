// Limits some work to a share of one core.
#ifndef VMPULSE_JVM_STACKS_TIME_BUDGET_H_
#define VMPULSE_JVM_STACKS_TIME_BUDGET_H_

#include <algorithm>
#include <atomic>
#include <chrono>
#include <ctime>

namespace vmpulse::jvm {

using Clock = std::chrono::steady_clock;

// A token bucket whose tokens are time. Work is charged after it is done, so one piece of work can
// overdraw the budget, and the next then has to wait longer. Thread-safe, and without a lock.
class TimeBudget {
 public:
  // `burst` is the most that can be saved up.
  explicit TimeBudget(Clock::duration burst) : burst_(burst) {}

  void set_share(double share) { share_ = share; }

  [[nodiscard]] bool HasRoom(Clock::time_point now) const { return paid_until_.load() <= now; }

  void Charge(Clock::duration cost, Clock::time_point now) {
    const auto time_to_earn = [this](Clock::duration time) {
      return std::chrono::duration_cast<Clock::duration>(time / share_.load());
    };
    const Clock::time_point earliest = now - time_to_earn(burst_);
    Clock::time_point old = paid_until_;
    while (!paid_until_.compare_exchange_weak(old, std::max(old, earliest) + time_to_earn(cost))) {
    }
  }

 private:
  const Clock::duration burst_;
  std::atomic<double> share_ = 1;
  std::atomic<Clock::time_point> paid_until_ = Clock::time_point::min();
};

// Charges a budget with the CPU time that the thread uses while this object exists.
class CpuCharge {
 public:
  explicit CpuCharge(TimeBudget& budget) : budget_(budget) {}
  ~CpuCharge() { budget_.Charge(CpuTime() - start_, Clock::now()); }
  CpuCharge(const CpuCharge&) = delete;
  CpuCharge& operator=(const CpuCharge&) = delete;

  // Returns the CPU time of the calling thread.
  static Clock::duration CpuTime() {
    timespec time{};
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
    return std::chrono::seconds(time.tv_sec) + std::chrono::nanoseconds(time.tv_nsec);
  }

 private:
  TimeBudget& budget_;
  const Clock::duration start_ = CpuTime();
};

}  // namespace vmpulse::jvm

#endif  // VMPULSE_JVM_STACKS_TIME_BUDGET_H_
