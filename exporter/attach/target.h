// The process that the agent is for.
#ifndef VMPULSE_ATTACH_TARGET_H_
#define VMPULSE_ATTACH_TARGET_H_

#include <chrono>
#include <functional>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>

#include "common/unique_fd.h"
#include "formats/hotspot/jvm_process.h"
#include "procfs/process.h"

namespace vmpulse::attach {

// How long the JVM has for each step.
inline constexpr std::chrono::seconds kTimeout{20};

// Polls the condition until it is true. Returns false if kTimeout passes first.
bool Await(const std::function<bool()>& condition);

// A running HotSpot JVM. Methods throw std::runtime_error, with the cause and the remedy.
class Target {
 public:
  // Also locks out other runs of `vmpulse attach` on this JVM, for the life of this object.
  explicit Target(int pid);

  // Switches this process to the JVM's user and group for good, since a JVM accepts no other
  // client.
  void BecomeItsUser() const;

  // Sends SIGQUIT, but only if the JVM will take that as a request to listen. SIGQUIT kills a
  // process that has no handler for it, and makes a JVM that will not listen print its threads.
  void AskToListen() const;

  [[nodiscard]] bool IsAlive() const;
  [[nodiscard]] std::runtime_error Error(std::string_view what) const;

  [[nodiscard]] const Process& process() const { return process_; }
  [[nodiscard]] const Process::Status& status() const { return status_; }

 private:
  [[nodiscard]] std::optional<std::string> WhyNotReady(const hotspot::Mappings& files) const;

  Process process_;
  UniqueFd lock_;
  Process::Status status_{};
  uint64_t start_ticks_ = 0;
  std::optional<std::string> why_not_ready_;
};

}  // namespace vmpulse::attach

#endif  // VMPULSE_ATTACH_TARGET_H_
