// The reads that polls have gone on without. Each holds a thread until its getter returns.
#ifndef VMPULSE_JVM_MBEANS_POLLING_STUCK_READS_H_
#define VMPULSE_JVM_MBEANS_POLLING_STUCK_READS_H_

#include <cstddef>
#include <set>
#include <string>
#include <string_view>

namespace vmpulse::jvm::mbeans {

// Beans of one kind often wait for the same lock. So once several are stuck, the rest of them are
// not tried, which leaves threads for other beans. The arguments are ObjectNames.
class StuckReads {
 public:
  static constexpr size_t kMaxOfType = 4;
  static constexpr size_t kMaxOfDomain = 12;
  static constexpr size_t kMax = 32;

  void Add(std::string_view bean);
  void Remove(std::string_view bean);

  [[nodiscard]] bool Allows(std::string_view bean) const;
  [[nodiscard]] bool IsEmpty() const { return domains_.empty(); }
  [[nodiscard]] bool IsFull() const { return domains_.size() >= kMax; }

 private:
  std::multiset<std::string> domains_;
  std::multiset<std::string> types_;  // Each with its domain.
};

}  // namespace vmpulse::jvm::mbeans

#endif  // VMPULSE_JVM_MBEANS_POLLING_STUCK_READS_H_
