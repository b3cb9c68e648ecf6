// The errors and notes that one load, attach or poll has for the user.
#ifndef VMPULSE_JVM_PROBES_BASE_MESSAGES_H_
#define VMPULSE_JVM_PROBES_BASE_MESSAGES_H_

#include <exception>
#include <string>
#include <vector>

#include "format/agent_options.h"
#include "jvm/jvmti/error.h"

namespace vmpulse::jvm {

// Each error is counted in vmpulse_agent_errors_total as soon as it is added.
class Messages {
 public:
  void AddError(Reason reason, const std::string& message);
  // Adds an error of one probe. `outcome` says what happened to the probe, as in "not started".
  void AddError(const ProbeSpec& spec, const std::string& outcome, const std::exception& error);

  // Adds something that is printed like an error, but is not counted and does not fail an attach.
  void AddWarning(std::string message) { warnings_.push_back(std::move(message)); }

  // Adds a note, which only `vmpulse attach` shows.
  void AddNote(std::string message) { notes_.push_back(std::move(message)); }

  // Writes the errors as one line on standard error, and each warning as another.
  void Print() const;

  // Writes the reply for `vmpulse attach` to a file, if that exists: a line "note TEXT" for each
  // note or warning, a line "problem TEXT" for each error, and a line "end".
  void Reply(const std::string& path) const;

 private:
  struct Entry {
    std::string probes;
    std::string message;
    [[nodiscard]] std::string Text() const { return probes + message; }
  };

  std::vector<Entry> errors_;
  std::vector<std::string> warnings_;
  std::vector<std::string> notes_;
};

}  // namespace vmpulse::jvm

#endif  // VMPULSE_JVM_PROBES_BASE_MESSAGES_H_
