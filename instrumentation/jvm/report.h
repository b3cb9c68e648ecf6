// What the agent has to say after one load, attach or poll.
#ifndef VMPULSE_JVM_REPORT_H_
#define VMPULSE_JVM_REPORT_H_

#include <exception>
#include <string>
#include <vector>

#include "jvm/failure.h"
#include "jvm/options.h"

namespace vmpulse::jvm {

// Each problem is counted in vmpulse_agent_errors_total at once.
class Report {
 public:
  void Problem(Reason reason, const std::string& message);
  // `outcome` says what became of the probe, as in "not started".
  void Problem(ProbeId probe, const std::string& outcome, const std::exception& error);

  // For `vmpulse attach` alone.
  void Note(std::string message) { notes_.push_back(std::move(message)); }

  // Writes the problems, if there are any, as one line on standard error.
  void Print() const;

  // Appends a line "note TEXT" or "problem TEXT" for each, and a line "end", if the file exists.
  void Reply(const std::string& path) const;

 private:
  struct Entry {
    std::string probes;
    std::string message;
    [[nodiscard]] std::string Text() const { return probes + message; }
  };

  std::vector<Entry> problems_;
  std::vector<std::string> notes_;
};

}  // namespace vmpulse::jvm

#endif  // VMPULSE_JVM_REPORT_H_
