// What the agent knows of one bean.
#ifndef VMPULSE_JVM_MBEANS_BEANS_BEAN_H_
#define VMPULSE_JVM_MBEANS_BEANS_BEAN_H_

#include <chrono>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "jvm/mbeans/series/series.h"

namespace vmpulse::jvm::mbeans {

struct Bean {
  using Duration = std::chrono::steady_clock::duration;

  std::string name;

  // Only the thread that is reading the bean changes these two.
  std::vector<Entry> entries;
  uint64_t rules = 0;  // The serial of those that gave the entries.

  // How long its getters took in the last read, and the shorter of that and the read before. One
  // long read may only have met a pause of the JVM.
  Duration last_cost{};
  Duration steady_cost{};
  std::optional<std::string> failed_attribute;
  std::string slow_attribute;

  bool is_being_read = false;
  std::chrono::steady_clock::time_point read_since;
  bool is_left_behind = false;  // The poll has gone on without the thread that is reading it.
  bool is_listed = false;
  bool is_slow = false;  // It is read in the slow lane.
  bool is_skipped = false;
  bool is_shown = false;  // Its entries are among those that were published last.
};

}  // namespace vmpulse::jvm::mbeans

#endif  // VMPULSE_JVM_MBEANS_BEANS_BEAN_H_
