#include "attach/attach.h"

#include <fmt/format.h>

#include "cli/command.h"
#include "cli/output.h"
#include "cli/own_agent.h"
#include "common/text.h"
#include "format/agent_options.h"

namespace vmpulse::cli {
namespace {

constexpr const char* kAttachExamples = R"(Examples:
  vmpulse attach 4242
  vmpulse attach 4242 jni_locals allocation=off
  vmpulse attach 4242 bytecode=com.acme:org.h2
  vmpulse attach 4242 probes=none)";

// CLI11 would take a leading zero for octal, and so name another process.
int ParsePid(const std::string& text) {
  const int pid = ParseNumber<int>(text).value_or(0);
  if (pid <= 0) throw CLI::ValidationError("PID", text + " is not a process id");
  return pid;
}

class AttachCommand final : public Command {
 public:
  void Define(CLI::App& app, Flags& /*flags*/) override {
    app.add_option_function<std::string>(
           "PID", [this](const std::string& text) { pid_ = ParsePid(text); },
           "The JVM's process id, as this command sees it")
        ->required()
        ->type_name("");
    app.add_option("OPTION", options_, "The agent's options")->type_name("");
    app.add_option("--agent", agent_, "The agent (default: the one installed with vmpulse)")
        ->option_text("FILE");
    app.footer(jvm::OptionsHelp() + kAttachExamples);
  }

  int Run(const Flags& /*flags*/) override {
    const attach::Outcome outcome = attach::Attach(pid_, agent_.empty() ? OwnAgent() : agent_,
                                                   fmt::format("{}", fmt::join(options_, ",")));
    for (const std::string& note : outcome.notes) Print(Printable(note) + "\n");
    for (const std::string& error : outcome.errors) PrintError(error);
    return outcome.errors.empty() ? 0 : 1;
  }

 private:
  int pid_ = 0;
  Texts options_;
  std::string agent_;
};

}  // namespace

std::unique_ptr<Command> NewAttachCommand() { return std::make_unique<AttachCommand>(); }

}  // namespace vmpulse::cli
