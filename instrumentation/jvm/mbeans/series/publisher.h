// Puts the series of a poll in the file.
#ifndef VMPULSE_JVM_MBEANS_SERIES_PUBLISHER_H_
#define VMPULSE_JVM_MBEANS_SERIES_PUBLISHER_H_

#include <span>
#include <string>
#include <vector>

#include "jvm/mbeans/series/families.h"
#include "jvm/mbeans/series/own_series.h"
#include "jvm/mbeans/series/readings_file.h"

namespace vmpulse::jvm::mbeans {

// While the series stay the same, it writes only their values. Not thread-safe.
class Publisher {
 public:
  // Takes the series that later calls publish. The entries must keep their places and their series
  // until the next call. Their values may change.
  void SetEntries(std::span<const Entry* const> entries, uint32_t flags);

  // Returns how many of the entries are left out, with their present values.
  [[nodiscard]] Drops CountDrops() const;

  // Returns 0 or an errno value.
  int Publish(OwnSeries own, ReadingsFile& file);

 private:
  std::vector<Family> families_;
  Drops drops_;
  uint32_t flags_ = 0;
  OwnSeries own_;
  bool is_written_ = false;
};

}  // namespace vmpulse::jvm::mbeans

#endif  // VMPULSE_JVM_MBEANS_SERIES_PUBLISHER_H_
