// What a waiting thread's stack tells.
#ifndef VMPULSE_JVM_PROBES_WAITING_BLAME_ORIGIN_H_
#define VMPULSE_JVM_PROBES_WAITING_BLAME_ORIGIN_H_

#include <atomic>
#include <cstddef>
#include <memory>
#include <optional>
#include <string>
#include <utility>

#include "jvm/probes/waiting/blame/wait_rule.h"
#include "jvm/probes/waiting/threads/wait_kind.h"
#include "jvm/stacks/places.h"
#include "jvm/stacks/stack.h"

namespace vmpulse::jvm {

struct Origin {
  std::string labels = Place().Labels();  // The site and the caller, from JoinLabels.
  bool is_work = false;                   // The wait is a resource wait.
  bool is_idle_while_blocked = false;
  Frame taker;  // The frame that tries to take the monitor or lock.
};

// Thread-safe.
class Origins {
 public:
  explicit Origins(const Places& places) : places_(places) {}

  void set_rule(WaitRule rule) {
    rule_.Set(std::move(rule));
    ++rule_version_;
  }
  // It changes whenever the rule does.
  [[nodiscard]] int rule_version() const { return rule_version_; }

  // Throws Error.
  [[nodiscard]] std::shared_ptr<const Origin> Find(Stack& stack, WaitKind kind,
                                                   bool is_pinned) const;

  // Returns the origin of an idle wait, or of any whose stack is not known.
  [[nodiscard]] const std::shared_ptr<const Origin>& unspecified() const { return unspecified_; }

 private:
  const Places& places_;
  Replaceable<WaitRule> rule_;
  std::atomic<int> rule_version_ = 0;
  const std::shared_ptr<const Origin> unspecified_ = std::make_shared<const Origin>();
};

// Returns the depth of the frame that has called a method of java.util.concurrent.locks, if the
// stack ends in such a call.
std::optional<size_t> DepthOfLockCall(Stack& stack);

}  // namespace vmpulse::jvm

#endif  // VMPULSE_JVM_PROBES_WAITING_BLAME_ORIGIN_H_
