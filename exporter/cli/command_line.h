#ifndef VMPULSE_CLI_COMMAND_LINE_H_
#define VMPULSE_CLI_COMMAND_LINE_H_

namespace vmpulse::cli {

// Parses the arguments, runs the command that they name, and returns the exit status.
int RunCommandLine(int argc, char** argv);

}  // namespace vmpulse::cli

#endif  // VMPULSE_CLI_COMMAND_LINE_H_
