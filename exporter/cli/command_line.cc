#include "cli/command_line.h"

#include <fmt/format.h>
#include <sys/resource.h>

#include <algorithm>
#include <exception>
#include <memory>
#include <span>
#include <vector>

#include "base/version.h"
#include "cli/command.h"
#include "cli/output.h"

namespace vmpulse::cli {
namespace {

constexpr int kFailure = 1;
constexpr int kBadUsage = 2;

constexpr const char* kExamples = R"(Examples:
  vmpulse                                   serve this machine's VMs on 127.0.0.1:10137
  vmpulse --web.listen-address :10137       the same, on every interface
  vmpulse --path.perfdata /mnt/app-tmp      read the JVM whose /tmp is mounted there
  vmpulse top myvm                          who waits, holds, throws and burns CPU in a VM
  vmpulse list                              what is found, and why something is not
  vmpulse dump /tmp/hsperfdata_app/4242     one JVM's metrics, with no server
  vmpulse report myvm --interval 10s        what a VM does in the next ten seconds
  vmpulse run -- java -jar app.jar          run a program, and report its final counts
  vmpulse attach 4242                       load the agent into a running JVM
  vmpulse install-agent /agent              copy the agent to where a JVM will load it
  vmpulse check-config vmpulse.yml          check a configuration file
  vmpulse check-health                      ask whether the exporter answers)";

// The exporter keeps a descriptor open for each live VM's file.
void RaiseDescriptorLimit() {
  rlimit limit{};
  if (getrlimit(RLIMIT_NOFILE, &limit) != 0) return;
  limit.rlim_cur = limit.rlim_max;
  setrlimit(RLIMIT_NOFILE, &limit);
}

struct DefinedCommand {
  std::unique_ptr<Command> command;
  CLI::App* app;
};

std::vector<DefinedCommand> DefineCommands(CLI::App& top, Flags& flags) {
  std::vector<DefinedCommand> commands;
#define COMMAND(name, factory, help) \
  commands.push_back({factory(), top.add_subcommand(name, help)});
#include "cli/commands.def"
#undef COMMAND
  for (const auto& [command, app] : commands) command->Define(*app, flags);
  return commands;
}

// Returns how many of the arguments, the program's name included, are for CLI11 to parse.
size_t CountParsedArguments(const std::vector<DefinedCommand>& commands,
                            std::span<char* const> arguments) {
  for (const auto& [command, app] : commands) {
    if (arguments.size() < 2 || app->get_name() != arguments[1]) continue;
    return 2 + command->TakeRawArguments(*app, arguments.subspan(2));
  }
  return arguments.size();
}

int ParseAndRun(std::span<char* const> arguments) {
  Flags flags;
  CLI::App top("A Prometheus exporter for what happens inside language VMs.", "vmpulse");
  top.set_version_flag("--version", fmt::format("vmpulse {}", kVersion));
  top.require_subcommand(0, 1);
  top.get_formatter()->column_width(36);
  const std::vector<DefinedCommand> commands = DefineCommands(top, flags);
  commands.front().command->Define(top, flags);
  top.footer(kExamples);

  try {
    top.parse(static_cast<int>(CountParsedArguments(commands, arguments)), arguments.data());
    const auto named = std::ranges::find_if(
        commands, [](const DefinedCommand& defined) { return defined.app->parsed(); });
    Command& command = *(named == commands.end() ? commands.front() : *named).command;
    if (!command.StartsProgram()) RaiseDescriptorLimit();
    return command.Run(flags);
  } catch (const CLI::Success& success) {
    return top.exit(success);
  } catch (const CLI::ParseError& error) {
    PrintError(fmt::format("{}. See --help.", error.what()));
    return kBadUsage;
  }
}

}  // namespace

int RunCommandLine(int argc, char** argv) {
  try {
    return ParseAndRun({argv, static_cast<size_t>(argc)});
  } catch (const std::exception& error) {
    PrintError(error.what());
    return kFailure;
  }
}

}  // namespace vmpulse::cli
