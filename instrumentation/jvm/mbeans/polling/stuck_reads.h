// The reads that polls have gone on without. Each holds a thread until its getter returns.
#ifndef VMPULSE_JVM_MBEANS_POLLING_STUCK_READS_H_
#define VMPULSE_JVM_MBEANS_POLLING_STUCK_READS_H_

#include <cstddef>
#include <set>
#include <string>
#include <string_view>

namespace vmpulse::jvm::mbeans {

// Returns the domain of an ObjectName, with its property `type` if it has one.
std::string DomainAndType(std::string_view bean);

// Beans of one kind often wait for the same lock. So once several are stuck, the rest of them are
// not tried, which leaves threads for other beans. The arguments are ObjectNames.
class StuckReads {
 public:
  static constexpr size_t kMaxOfType = 4;
  static constexpr size_t kMaxOfDomain = 12;
  static constexpr size_t kMaxListed = 32;
  static constexpr size_t kMaxThreads = 64;

  // A stuck bean tells something of its kind only while it is listed, but it always holds a thread.
  void AddListed(std::string_view bean);
  void RemoveListed(std::string_view bean);
  void ClearListed();
  size_t threads = 0;

  [[nodiscard]] size_t listed() const { return domains_.size(); }
  [[nodiscard]] bool Allows(std::string_view bean) const;
  [[nodiscard]] bool AllowsNone() const { return listed() >= kMaxListed || threads >= kMaxThreads; }

 private:
  std::multiset<std::string> domains_;
  std::multiset<std::string> types_;
};

}  // namespace vmpulse::jvm::mbeans

#endif  // VMPULSE_JVM_MBEANS_POLLING_STUCK_READS_H_
