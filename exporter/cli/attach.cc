#include "attach/attach.h"

#include <fmt/format.h>

#include <filesystem>

#include "cli/commands.h"
#include "cli/output.h"

namespace vmpulse::cli {
namespace {

// Where it is installed, or else where it is built.
std::string OwnAgent() {
  const std::filesystem::path bin = std::filesystem::read_symlink("/proc/self/exe").parent_path();
  const std::filesystem::path installed = bin / VMPULSE_BIN_TO_LIB / attach::kAgentName;
  return (exists(installed) ? installed : bin / "../lib" / attach::kAgentName).lexically_normal();
}

}  // namespace

int Attach(int pid, const std::vector<std::string>& options, const std::string& agent) {
  const attach::Outcome outcome = attach::Attach(pid, agent.empty() ? OwnAgent() : agent,
                                                 fmt::format("{}", fmt::join(options, ",")));
  for (const std::string& note : outcome.notes) Print(Printable(note) + "\n");
  for (const std::string& problem : outcome.problems) Complain(problem);
  return outcome.problems.empty() ? 0 : 1;
}

}  // namespace vmpulse::cli
