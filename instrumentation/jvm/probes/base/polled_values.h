// Publishes values that the JVM or the kernel keeps, and that a poll reads as absolute numbers.
#ifndef VMPULSE_JVM_PROBES_BASE_POLLED_VALUES_H_
#define VMPULSE_JVM_PROBES_BASE_POLLED_VALUES_H_

#include <vmpulse/vmpulse.h>

#include <cstdint>
#include <initializer_list>
#include <map>
#include <set>

namespace vmpulse::jvm {

// Not thread-safe.
class PolledValues {
 public:
  using Labels = std::initializer_list<const char*>;

  // Publishes the current value of a gauge, an info or a counter. A counter never falls, even if
  // the value does.
  void Put(const vmpulse_family_spec& family, double value, Labels labels = {});
  void PutSummary(const vmpulse_family_spec& family, double count, double sum, Labels labels);

  // Ends a poll. Gauges that were not published in it become absent, because they would be stale.
  void EndPoll();

 private:
  // Returns how much a total has grown since it was last published.
  double Increase(uint32_t cell, double total);

  std::map<uint32_t, double> totals_;
  std::set<uint32_t> gauges_of_last_poll_;
  std::set<uint32_t> gauges_of_this_poll_;
};

}  // namespace vmpulse::jvm

#endif  // VMPULSE_JVM_PROBES_BASE_POLLED_VALUES_H_
