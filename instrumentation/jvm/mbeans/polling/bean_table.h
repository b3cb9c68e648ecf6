// The beans with their series, and what has gone wrong in reading them.
#ifndef VMPULSE_JVM_MBEANS_POLLING_BEAN_TABLE_H_
#define VMPULSE_JVM_MBEANS_POLLING_BEAN_TABLE_H_

#include <cstdint>
#include <map>
#include <memory>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "jvm/mbeans/beans/directory.h"
#include "jvm/mbeans/polling/stuck_reads.h"
#include "jvm/mbeans/series/publisher.h"
#include "jvm/mbeans/series/reading.h"

namespace vmpulse::jvm::mbeans {

// Whether the read in progress has taken much longer than the one before.
bool IsOverdue(const Bean& bean);

// Not thread-safe.
class BeanTable {
 public:
  // Begins a poll. Null means that there are no beans.
  void SetListing(std::shared_ptr<const Listing> listing);
  [[nodiscard]] const std::shared_ptr<const Listing>& listing() const { return listing_; }

  // Returns the positions of the beans whose getters are slow, or of the others.
  [[nodiscard]] std::vector<uint32_t> Select(bool are_slow) const;

  // Returns false if the bean must not be read now. Otherwise EndRead must follow.
  bool BeginRead(Bean& bean, const Rules& rules, bool is_slow_lane);
  void EndRead(Bean& bean, Reading& reading, Bean::Duration cost);
  void LeaveBehind(Bean& bean, std::string attribute);
  [[nodiscard]] const StuckReads& stuck() const { return stuck_; }

  // Adds the series about the beans to `own`, and writes all. Returns 0 or an errno value.
  int Publish(bool hides_beans, OwnSeries own, ReadingsFile& file);

 private:
  [[nodiscard]] std::span<const std::shared_ptr<Bean>> Beans() const;
  void UpdateEntries(bool hides_beans);
  void AddStates(OwnSeries& own) const;
  void AddFiguresOfRules(OwnSeries& own) const;

  std::shared_ptr<const Listing> listing_;
  StuckReads stuck_;
  std::multiset<std::string> newly_slow_types_;  // Of the beans that were quick until this poll.
  std::map<uint32_t, size_t> cutoffs_;           // By the position of the rule.
  size_t cached_series_ = 0;
  Publisher publisher_;
  bool has_changed_ = true;  // Since the publisher was given the entries.
};

}  // namespace vmpulse::jvm::mbeans

#endif  // VMPULSE_JVM_MBEANS_POLLING_BEAN_TABLE_H_
