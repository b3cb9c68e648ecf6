// Publishes numbers that something else keeps, and that a poll reads whole.
#ifndef VMPULSE_JVM_READINGS_H_
#define VMPULSE_JVM_READINGS_H_

#include <vmpulse/vmpulse.h>

#include <cstdint>
#include <initializer_list>
#include <map>
#include <set>

namespace vmpulse::jvm {

// Not thread-safe.
class Readings {
 public:
  using Labels = std::initializer_list<const char*>;

  // For a gauge, an info or a counter. A counter never falls, whatever it is given.
  void Put(const vmpulse_family_spec& family, double value, Labels labels = {});
  void PutSummary(const vmpulse_family_spec& family, double count, double sum, Labels labels);

  // Ends a poll. The gauges that it did not put become absent, since they would be stale.
  void Finish();

 private:
  // How much a total has grown since it was last published.
  double Growth(uint32_t cell, double total);

  std::map<uint32_t, double> totals_;
  std::set<uint32_t> shown_;
  std::set<uint32_t> fresh_;
};

}  // namespace vmpulse::jvm

#endif  // VMPULSE_JVM_READINGS_H_
