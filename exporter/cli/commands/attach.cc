#include "attach/attach.h"

#include <fmt/format.h>

#include <algorithm>
#include <stdexcept>
#include <vector>

#include "cli/command.h"
#include "cli/output.h"
#include "cli/own_agent.h"
#include "common/text.h"
#include "discovery/inventory.h"
#include "format/agent_options.h"
#include "model/snapshot/vm_list.h"

namespace vmpulse::cli {
namespace {

constexpr const char* kAttachExamples = R"(Examples:
  vmpulse attach 4242
  vmpulse attach kafka jni_locals allocation=off
  vmpulse attach 4242 bytecode=com.acme:org.h2
  vmpulse attach 4242 probes=none)";

bool IsNumber(const std::string& text) {
  return text.find_first_not_of("+-0123456789") == std::string::npos;
}

// CLI11 would take a leading zero for octal, and so name another process.
int ParsePid(const std::string& text) {
  const int pid = ParseNumber<int>(text).value_or(0);
  if (pid <= 0) throw CLI::ValidationError("PID", text + " is not a process id");
  return pid;
}

// It never chooses among several, because an attach cannot be undone.
int PidOfJvm(const std::string& name, const config::Settings& settings) {
  Inventory inventory;
  std::vector<Vm> vms = inventory.Refresh(settings).vms;
  std::erase_if(vms, [&](const Vm& vm) {
    return vm.liveness == Liveness::kDead || settings.vms.Rename(vm.name) != name;
  });
  if (vms.empty()) {
    throw std::runtime_error(
        fmt::format("no running VM is named \"{}\". `vmpulse list` shows the names, and a process "
                    "id works too.",
                    name));
  }
  std::vector<int> pids;
  for (const Vm& vm : vms) {
    if (!vm.visible_pid)
      throw std::runtime_error(Describe(vm) +
                               " is not among the processes that this command can see.");
    pids.push_back(*vm.visible_pid);
  }
  if (pids.size() == 1) return pids.front();
  std::ranges::sort(pids);
  throw std::runtime_error(
      fmt::format("several VMs are named \"{}\". Give one of their process ids: {}.", name,
                  fmt::join(pids, ", ")));
}

class AttachCommand final : public Command {
 public:
  void Define(CLI::App& app, Flags& flags) override {
    app.add_option("VM", subject_, "The JVM's name, or its process id as this command sees it")
        ->required()
        ->type_name("");
    app.add_option("OPTION", options_, "The agent's options")->type_name("");
    app.add_option("--agent", agent_, "The agent (default: the one installed with vmpulse)")
        ->option_text("FILE");
    AddSearchFlags(app, flags);
    app.footer(jvm::OptionsHelp() + kAttachExamples);
  }

  int Run(const Flags& flags) override {
    const int pid = IsNumber(subject_) ? ParsePid(subject_) : PidOfJvm(subject_, flags.Resolve());
    const attach::Outcome outcome = attach::Attach(pid, agent_.empty() ? OwnAgent() : agent_,
                                                   fmt::format("{}", fmt::join(options_, ",")));
    for (const std::string& note : outcome.notes) Print(Printable(note) + "\n");
    for (const std::string& error : outcome.errors) PrintError(error);
    return outcome.errors.empty() ? 0 : 1;
  }

 private:
  std::string subject_;
  Texts options_;
  std::string agent_;
};

}  // namespace

std::unique_ptr<Command> NewAttachCommand() { return std::make_unique<AttachCommand>(); }

}  // namespace vmpulse::cli
