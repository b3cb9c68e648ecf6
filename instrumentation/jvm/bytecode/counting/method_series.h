// Publishes vmpulse_method_events_total, and decides which methods get their own series in it.
#ifndef VMPULSE_JVM_BYTECODE_COUNTING_METHOD_SERIES_H_
#define VMPULSE_JVM_BYTECODE_COUNTING_METHOD_SERIES_H_

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "jvm/bytecode/counting/counter_decoder.h"
#include "jvm/labels/admission.h"

namespace vmpulse::jvm::bytecode {

// This does for methods what LabelCap does for other names, by the same rule of admission. It needs
// no sampling of candidates, because every method's counts are known. Not thread-safe.
class MethodSeries {
 public:
  struct State {
    MethodEvents in_this_poll;
    MethodEvents held_back;  // Those of the last poll, if the method had no series.
    Weight weight;
    bool is_active = false;
    bool was_in_overflow = false;
    bool has_series = false;
  };
  using Entry = std::pair<const std::string, State>;

  // The entry stays valid as long as this object. Methods that have the same label share it.
  Entry& Find(const std::string& label) { return *entries_.try_emplace(label).first; }

  void Add(Entry& entry, const MethodEvents& events);

  // Ends a poll. The last poll gives the remaining series to methods that have never been counted
  // in the overflow series.
  void Publish(size_t limit, Seconds interval, bool is_last);

 private:
  std::map<std::string, State> entries_;
  std::vector<Entry*> active_;  // The methods that have run in this poll or the last one.
  size_t admitted_ = 0;
  Weight weight_;  // That of all methods.
};

}  // namespace vmpulse::jvm::bytecode

#endif  // VMPULSE_JVM_BYTECODE_COUNTING_METHOD_SERIES_H_
