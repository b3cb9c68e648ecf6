// Makes the series of one rule file, within its cap.
#ifndef VMPULSE_JVM_MBEANS_SERIES_SERIES_MAKER_H_
#define VMPULSE_JVM_MBEANS_SERIES_SERIES_MAKER_H_

#include <memory>
#include <mutex>
#include <set>
#include <span>
#include <string>

#include "jvm/mbeans/series/quota.h"
#include "jvm/mbeans/series/series.h"
#include "mbean_rules/rule_file.h"

namespace vmpulse::jvm::mbeans {

// It is thread-safe, and its series may outlive it.
class SeriesMaker {
 public:
  SeriesMaker(const mbean_rules::RuleFile& file, size_t max_series)
      : file_(file), quota_(std::make_shared<Quota>(max_series, file.rules.size())) {}

  // `texts` are the subject, the name, the help, and each label's name and value, as the rule's
  // templates give them. Fills in `series` unless there is a reason to drop it.
  Drop Describe(uint32_t rule, std::span<std::string> texts, Series& series);

  // Returns a series that counts toward the cap while it lives, or null if there is no room.
  std::shared_ptr<const Series> Admit(uint32_t rule, Series series);
  [[nodiscard]] bool HasRoom(uint32_t rule) const { return quota_->HasRoom(rule); }

 private:
  // Equal headings are one object, so they can be compared by their addresses.
  std::shared_ptr<const Heading> Share(Heading heading);

  const mbean_rules::RuleFile& file_;
  const std::shared_ptr<Quota> quota_;

  struct ByContents {
    bool operator()(const auto& a, const auto& b) const { return *a < *b; }
  };
  std::mutex mutex_;
  std::set<std::shared_ptr<const Heading>, ByContents> headings_;
  size_t next_sweep_ = 0;
};

}  // namespace vmpulse::jvm::mbeans

#endif  // VMPULSE_JVM_MBEANS_SERIES_SERIES_MAKER_H_
