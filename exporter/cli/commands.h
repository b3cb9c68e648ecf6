// The subcommands. Each returns the exit status, or throws std::runtime_error.
#ifndef VMPULSE_CLI_COMMANDS_H_
#define VMPULSE_CLI_COMMANDS_H_

#include <string>
#include <vector>

#include "cli/flags.h"
#include "exposition/writer.h"

namespace vmpulse::cli {

int Serve(const Flags& flags);
int List(const Flags& flags);
int Dump(const Flags& flags, const std::vector<std::string>& files, Format format);
// An empty `agent` means the one that is installed with this program.
int Attach(int pid, const std::vector<std::string>& options, const std::string& agent);
int InstallAgent(const std::string& folder);
int CheckConfig(const Flags& flags);
int CheckHealth(const Flags& flags);

// Parses the arguments and runs one of the above.
int Run(int argc, char** argv);

}  // namespace vmpulse::cli

#endif  // VMPULSE_CLI_COMMANDS_H_
