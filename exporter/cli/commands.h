// The subcommands. Each returns the exit status, or throws std::runtime_error.
#ifndef VMPULSE_CLI_COMMANDS_H_
#define VMPULSE_CLI_COMMANDS_H_

#include <chrono>
#include <optional>
#include <string>
#include <vector>

#include "cli/flags.h"
#include "exposition/writer.h"
#include "report/report.h"

namespace vmpulse::cli {

struct ReportRequest {
  std::vector<std::string> subjects;  // names, process ids and files
  std::vector<std::string> since;
  std::optional<std::chrono::milliseconds> interval;
  std::optional<report::Format> format;
  bool detail = false;
};

struct RunRequest {
  std::vector<std::string> command;
  std::string output;  // empty for a report
  std::string agent_options;
  bool no_agent = false;
  std::optional<report::Format> format;
  bool detail = false;
};

int Serve(const Flags& flags);
int List(const Flags& flags);
int Dump(const Flags& flags, const std::vector<std::string>& files, Format format);
int Report(const Flags& flags, const ReportRequest& request);
// Does not return if a signal ended the command.
int RunCommand(const RunRequest& request);
// An empty `agent` means the one that is installed with this program.
int Attach(int pid, const std::vector<std::string>& options, const std::string& agent);
int InstallAgent(const std::string& folder);
int CheckConfig(const Flags& flags);
int CheckHealth(const Flags& flags);

// Parses the arguments and runs one of the above.
int Run(int argc, char** argv);

}  // namespace vmpulse::cli

#endif  // VMPULSE_CLI_COMMANDS_H_
