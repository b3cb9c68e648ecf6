// Publishes vmpulse_method_events_total, and decides which methods get their own series in it.
#ifndef VMPULSE_JVM_BYTECODE_COUNTING_METHOD_SERIES_H_
#define VMPULSE_JVM_BYTECODE_COUNTING_METHOD_SERIES_H_

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "jvm/bytecode/counting/counter_decoder.h"

namespace vmpulse::jvm::bytecode {

// A method never loses its series. So half of the series go to the hottest of the methods that run
// first, and each further series requires a hotter method than the one before. Not thread-safe.
class MethodSeries {
 public:
  struct State {
    MethodEvents in_this_poll;
    uint64_t overflow_heat = 0;  // What it has added to the overflow series so far.
    bool has_series = false;
  };
  using Entry = std::pair<const std::string, State>;

  // The entry stays valid as long as this object. Methods that have the same label share it.
  Entry& Find(const std::string& label) { return *entries_.try_emplace(label).first; }

  void Add(Entry& entry, const MethodEvents& events);

  // Ends a poll. The last poll gives the remaining series to methods that have never been counted
  // in the overflow series.
  void Publish(size_t limit, bool is_last);

 private:
  std::map<std::string, State> entries_;
  std::vector<Entry*> active_;
  size_t admitted_ = 0;
};

}  // namespace vmpulse::jvm::bytecode

#endif  // VMPULSE_JVM_BYTECODE_COUNTING_METHOD_SERIES_H_
