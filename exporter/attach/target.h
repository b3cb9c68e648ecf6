// The process that the agent is for.
#ifndef VMPULSE_ATTACH_TARGET_H_
#define VMPULSE_ATTACH_TARGET_H_

#include <chrono>
#include <functional>
#include <stdexcept>
#include <string>
#include <string_view>

#include "attach/readiness.h"
#include "common/unique_fd.h"
#include "formats/hotspot/jvm_process.h"
#include "procfs/process.h"

namespace vmpulse::attach {

// How long the JVM has for each step.
inline constexpr std::chrono::seconds kTimeout{20};

// Polls the condition until it is true. Returns false if the timeout passes first.
bool Await(const std::function<bool()>& condition, std::chrono::seconds timeout = kTimeout);

// A running HotSpot JVM. Methods throw std::runtime_error, with the cause and the remedy.
class Target {
 public:
  // Also locks out other runs of `vmpulse attach` on this JVM, for the life of this object. It may
  // call BecomeItsUser.
  explicit Target(int pid);

  // Switches this process to the JVM's user and group for good, since a JVM accepts no other
  // client.
  void BecomeItsUser() const;

  // Throws unless the JVM will take SIGQUIT as a request to listen.
  void RequireReadyForSignal() const;

  // Sends SIGQUIT, after that check. The trigger file must be in place.
  void AskToListen() const;

  [[nodiscard]] bool IsAlive() const;
  [[nodiscard]] std::runtime_error Error(std::string_view what) const;

  [[nodiscard]] const Process& process() const { return process_; }
  [[nodiscard]] const Process::Status& status() const { return status_; }
  [[nodiscard]] const std::string& temp_folder() const { return readiness_.temp_folder; }
  [[nodiscard]] bool has_listener() const { return readiness_.has_listener; }

 private:
  [[nodiscard]] hotspot::Mappings ReadMappings() const;
  [[nodiscard]] std::runtime_error HiddenError() const;
  void RequireUsableJvm(const hotspot::Mappings& files) const;

  Process process_;
  UniqueFd lock_;
  Process::Status status_{};
  uint64_t start_ticks_ = 0;
  Readiness readiness_{};
};

}  // namespace vmpulse::attach

#endif  // VMPULSE_ATTACH_TARGET_H_
