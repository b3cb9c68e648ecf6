#include "attach/attach.h"

#include <fmt/format.h>

#include "cli/commands.h"
#include "cli/output.h"
#include "cli/own_agent.h"

namespace vmpulse::cli {

int Attach(int pid, const std::vector<std::string>& options, const std::string& agent) {
  const attach::Outcome outcome = attach::Attach(pid, agent.empty() ? OwnAgent() : agent,
                                                 fmt::format("{}", fmt::join(options, ",")));
  for (const std::string& note : outcome.notes) Print(Printable(note) + "\n");
  for (const std::string& problem : outcome.problems) Complain(problem);
  return outcome.problems.empty() ? 0 : 1;
}

}  // namespace vmpulse::cli
