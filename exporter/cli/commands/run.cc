#include <fmt/format.h>
#include <sys/wait.h>

#include <algorithm>
#include <utility>

#include "cli/command.h"
#include "cli/output.h"
#include "cli/own_agent.h"
#include "cli/report_flags.h"
#include "common/files.h"
#include "run/child.h"
#include "run/environment.h"
#include "run/output_file.h"
#include "run/saved_segment.h"

namespace vmpulse::cli {
namespace {

// The exit statuses that env(1) and timeout(1) use.
constexpr int kOwnFailure = 125;
constexpr int kCannotExecute = 126;
constexpr int kNotFound = 127;

struct RunRequest {
  Texts command;
  std::string output;  // empty to print a report
  std::string label;
  std::string agent_options;
  bool no_agent = false;
  ReportFlags layout;
};

// Returns the name that all the VMs share, or else the program's.
std::string NameOfRun(const report::VmSum& sum, const std::string& program) {
  const std::vector<report::VmSummary>& vms = sum.members;
  const auto differ = [](const auto& a, const auto& b) { return a.name != b.name; };
  const bool has_one = !vms.empty() && std::ranges::adjacent_find(vms, differ) == vms.end();
  return has_one ? vms.front().name : std::string(BaseName(program));
}

report::VmSum Supervise(run::Child& command, const RunRequest& request, int& status) {
  run::PrivateFolder folder;
  const auto options = request.no_agent ? std::nullopt : std::optional(request.agent_options);
  std::ranges::for_each(PrepareEnvironment(folder, OwnAgent(), options), PrintError);
  command.Start(request.command);
  status = command.Wait([&folder] { folder.Collect(); });
  report::VmSum sum = folder.Finish();
  sum.cost = command.cost();
  return sum;
}

void RunAndReport(const RunRequest& request, int& status) {
  std::optional<run::OutputFile> output;
  if (!request.output.empty()) output.emplace(request.output);
  const auto start = std::chrono::system_clock::now();
  run::Child command;
  report::VmSum sum = Supervise(command, request, status);
  if (sum.members.empty()) {
    const bool may_have_refused = status != 0 && !request.no_agent;
    sum.notes.insert(fmt::format(
        "Nothing was counted: no JVM and no VM with libvmpulse left any counts.{}",
        may_have_refused ? " If a JVM refused to start with an agent, use --no-agent." : ""));
  }

  if (!output && (!sum.members.empty() || request.layout.format == report::Format::kJson)) {
    std::vector<report::Report> reports;
    reports.push_back(report::LayOut({.now = std::move(sum)}, request.layout.scope));
    WriteTo(STDERR_FILENO, Render(reports, request.layout.format));
    return;
  }
  for (const std::string& note : sum.notes) PrintError(note);
  if (!output) return;
  if (sum.members.empty()) return PrintError(request.output + " is left as it was.");
  if (WIFEXITED(status) && status != 0) {
    sum.notes.insert(fmt::format("The command failed with status {}.", WEXITSTATUS(status)));
  }
  const bool exited =
      WIFEXITED(status) && std::ranges::none_of(sum.members, &report::VmSummary::lacks_clean_exit);
  const std::string name = NameOfRun(sum, request.command.front());
  output->Save(run::SegmentOf(sum, {name, command.pid(), start, exited, request.label}));
}

constexpr const char* kRunHelp = R"(The report goes to standard error. Examples:
  vmpulse run -- java -jar app.jar
  vmpulse run --agent-options jni_locals,interval=1s -- java -jar app.jar
  vmpulse run -o tests.vmpulse -- make test
The command and its JVMs write there too. For JSON that a program can parse:
  vmpulse run -o FILE -- COMMAND; vmpulse report FILE --format json)";

class RunCommand final : public Command {
 public:
  void Define(CLI::App& app, Flags& /*flags*/) override {
    app.add_option("COMMAND", "The program and its arguments, after --")->type_name("");
    request_.layout.Define(app);
    CLI::Option* output =
        app.add_option("-o,--output", request_.output,
                       "Print no report, and save the counts for `vmpulse report`")
            ->check(RefuseEmpty)
            ->check([](const std::string& path) {
              return path.starts_with('-') ? "it needs a file" : "";
            })
            ->option_text("FILE");
    app.add_option("--label", request_.label, "A few words to save with the run, such as a commit")
        ->check([](const std::string& text) {
          return text.size() > segment::kMaxValueBytes
                     ? fmt::format("it may have at most {} bytes", segment::kMaxValueBytes)
                     : "";
        })
        ->needs(output)
        ->option_text("TEXT");
    CLI::Option* options = app.add_option("--agent-options", request_.agent_options,
                                          "For the JVM agent, with commas between them");
    app.add_flag("--no-agent", request_.no_agent, "Load no agent, for a JVM that refuses one")
        ->option_text(" ")
        ->excludes(options->option_text("OPTIONS"));
    app.footer(kRunHelp);
  }

  // CLI11 must not see the program's arguments, because it would take "[a,b]" for a list. They
  // start after "--", or at the first word that is neither a flag nor a flag's value.
  size_t TakeRawArguments(const CLI::App& app, std::span<char* const> arguments) override {
    for (size_t i = 0; i < arguments.size(); ++i) {
      const std::string word = arguments[i];
      if (word == "--" || !word.starts_with('-')) {
        const auto program = arguments.subspan(word == "--" ? i + 1 : i);
        request_.command.assign(program.begin(), program.end());
        return i;
      }
      const CLI::Option* flag = app.get_option_no_throw(word);
      if (flag != nullptr && flag->get_items_expected_min() > 0) ++i;
    }
    return arguments.size();
  }

  [[nodiscard]] bool StartsProgram() const override { return true; }

  // It does not return if a signal ended the program.
  int Run(const Flags& /*flags*/) override {
    if (request_.command.empty()) {
      throw CLI::ValidationError("expected vmpulse run [OPTIONS] -- COMMAND");
    }
    if (!request_.output.empty() && (request_.layout.format || request_.layout.scope.HasDetail() ||
                                     request_.layout.scope.equal_weights)) {
      throw CLI::ValidationError(
          "-o saves counts and prints no report. Use `vmpulse run -o FILE`, and then `vmpulse "
          "report FILE` with --format json, --detail, --top, --family or --equal-weights");
    }
    int status = 0;
    try {
      RunAndReport(request_, status);
    } catch (const run::CannotExecute& error) {
      PrintError(error.what());
      return error.code().value() == ENOENT ? kNotFound : kCannotExecute;
    } catch (const std::exception& error) {
      PrintError(error.what());
      if (status == 0) return kOwnFailure;
    }
    return run::EndLike(status);
  }

 private:
  RunRequest request_;
};

}  // namespace

std::unique_ptr<Command> NewRunCommand() { return std::make_unique<RunCommand>(); }

}  // namespace vmpulse::cli
