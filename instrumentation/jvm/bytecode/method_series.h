// vmpulse_method_events_total, and which methods get a series of their own in it.
#ifndef VMPULSE_JVM_BYTECODE_METHOD_SERIES_H_
#define VMPULSE_JVM_BYTECODE_METHOD_SERIES_H_

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "jvm/bytecode/tally.h"

namespace vmpulse::jvm::bytecode {

// A series is never taken away. So half of them go to the hottest of whatever runs first, and each
// of the rest takes a hotter method than the one before. Not thread-safe.
class MethodSeries {
 public:
  struct State {
    MethodEvents news;
    uint64_t past_heat = 0;  // in the overflow
    bool has_series = false;
  };
  using Entry = std::pair<const std::string, State>;

  // It lasts as long as this object. Methods with one label share it.
  Entry& Find(const std::string& label) { return *entries_.try_emplace(label).first; }

  void Add(Entry& entry, const MethodEvents& events);

  // Ends a poll. The last one gives what series are left to methods with no past in the overflow.
  void Publish(size_t limit, bool is_last);

 private:
  std::map<std::string, State> entries_;
  std::vector<Entry*> active_;
  size_t admitted_ = 0;
};

}  // namespace vmpulse::jvm::bytecode

#endif  // VMPULSE_JVM_BYTECODE_METHOD_SERIES_H_
