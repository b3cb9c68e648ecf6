// A subcommand of vmpulse. A new one is a file in cli/commands, with a class that implements this
// interface, and a row in cli/commands.def.
#ifndef VMPULSE_CLI_COMMAND_H_
#define VMPULSE_CLI_COMMAND_H_

#include <CLI/CLI.hpp>
#include <cstddef>
#include <memory>
#include <span>
#include <string_view>

#include "cli/flags.h"
#include "cli/options.h"

namespace vmpulse::cli {

class Command {
 public:
  virtual ~Command() = default;

  // Adds the command's arguments, flags and examples to its parser. Flags that stand for settings
  // go into `flags`, which all commands share, because they may also come before the command's
  // name.
  virtual void Define(CLI::App& app, Flags& flags) = 0;

  // Called before parsing, with the arguments after the command's name. Returns how many of them
  // are for the parser. The command keeps the rest for itself.
  virtual size_t TakeRawArguments(const CLI::App& /*app*/, std::span<char* const> arguments) {
    return arguments.size();
  }

  // Whether it starts a program of the user's, which must inherit this process's limits unchanged.
  [[nodiscard]] virtual bool StartsProgram() const { return false; }

  // Returns the exit status. It throws CLI::ParseError for wrong usage, which gives status 2, and
  // any other std::exception for a failure, which gives status 1.
  virtual int Run(const Flags& flags) = 0;
};

#define COMMAND(name, factory, ...) std::unique_ptr<Command> factory();
#include "cli/commands.def"
#undef COMMAND

}  // namespace vmpulse::cli

#endif  // VMPULSE_CLI_COMMAND_H_
