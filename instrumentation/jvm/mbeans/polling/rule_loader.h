// Reads the rule file again when it changes, and keeps the old rules if the new ones are bad.
#ifndef VMPULSE_JVM_MBEANS_POLLING_RULE_LOADER_H_
#define VMPULSE_JVM_MBEANS_POLLING_RULE_LOADER_H_

#include <chrono>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "jvm/mbeans/beans/rules.h"
#include "jvm/mbeans/beans/settings.h"

namespace vmpulse::jvm::mbeans {

// It is thread-safe, and holds no lock while it reads the file or calls the JVM.
class RuleLoader {
 public:
  struct Counts {
    size_t reloads = 0;
    size_t failures = 0;
  };

  // What the user has not been told yet.
  struct Notices {
    std::vector<std::string> warnings;
    std::optional<std::string> error;
    bool has_rules = false;
  };

  explicit RuleLoader(const Vm& vm) : vm_(vm) {}

  // Returns the rules in force, or null if there have been no valid ones.
  std::shared_ptr<Rules> Load(Java& java, const Settings& settings);
  // Only parses the file, for its notices and its delay. That runs no Java code.
  void Check(const Settings& settings);
  // Forgets the rules, or only the error that was last reported.
  void ForgetRules();
  void ForgetError();

  Notices TakeNotices();
  Counts counts() const;
  std::chrono::seconds start_delay() const;

 private:
  struct Source {
    std::string text;
    size_t max_series = 0;
    bool operator==(const Source&) const = default;
  };

  void NoteValid(const mbean_rules::RuleFile& file);
  void NoteInvalid(const std::string& error);

  const Vm& vm_;
  mutable std::mutex mutex_;
  std::shared_ptr<Rules> rules_;
  Source source_;  // Of rules_.
  std::chrono::seconds start_delay_{};
  Counts counts_;
  Notices notices_;
  std::vector<std::string> last_warnings_;
  std::string last_error_;
};

}  // namespace vmpulse::jvm::mbeans

#endif  // VMPULSE_JVM_MBEANS_POLLING_RULE_LOADER_H_
