#include <sys/resource.h>

#include <CLI/CLI.hpp>
#include <algorithm>
#include <exception>
#include <stdexcept>

#include "base/version.h"
#include "cli/commands.h"
#include "cli/output.h"
#include "common/units.h"

namespace vmpulse::cli {
namespace {

constexpr int kFailure = 1;
constexpr int kBadUsage = 2;

constexpr const char* kExamples = R"(Examples:
  vmpulse                                   serve this machine's VMs on 127.0.0.1:10137
  vmpulse --web.listen-address :10137       the same, on every interface
  vmpulse --path.perfdata /mnt/app-tmp      read the JVM whose /tmp is mounted there
  vmpulse list                              what is found, and why something is not
  vmpulse dump /tmp/hsperfdata_app/4242     one JVM's metrics, with no server
  vmpulse report myvm --interval 10s        what a VM does in the next ten seconds
  vmpulse run -- java -jar app.jar          run a program, and report its final counts
  vmpulse attach 4242                       load the agent into a running JVM
  vmpulse install-agent /agent              copy the agent to where a JVM will load it
  vmpulse check-config vmpulse.yml          check a configuration file
  vmpulse check-health                      ask whether the exporter answers)";

constexpr const char* kAttachHelp = R"(Probes, each as NAME or NAME=off:
  monitors, locks, sites, lock_reservation, jni, jni_locals, exceptions, exceptions_exact,
  allocation, gc, beans, pool_allocation, native_memory, deadlocks, process
Exact counts of the bytecodes in some packages:
  bytecode=com.acme:org.h2, bytecode=off, max_methods=500
Settings:
  probes=none|default, exceptions=exact, interval=5s, deadlock_interval=1m, max_series=64,
  allocation_sample=512k, dir=FOLDER
Examples:
  vmpulse attach 4242
  vmpulse attach 4242 jni_locals allocation=off
  vmpulse attach 4242 probes=none)";

constexpr const char* kReportHelp = R"(Examples:
  vmpulse report                            every VM that is found, one report for each name
  vmpulse report myvm --interval 10s
  vmpulse report a.vmpulse b.vmpulse --detail
  vmpulse report new.vmpulse --since old.vmpulse)";

constexpr const char* kRunHelp = R"(The report goes to standard error. Examples:
  vmpulse run -- java -jar app.jar
  vmpulse run --agent-options jni_locals,interval=1s -- java -jar app.jar
  vmpulse run -o tests.vmpulse -- make test
The command and its JVMs write there too. For JSON that a program can parse:
  vmpulse run -o FILE -- COMMAND; vmpulse report FILE --format json)";

// CLI11 would take a leading zero for octal, and so name another process.
int ParsePid(const std::string& text) {
  const int pid = ParseNumber<int>(text).value_or(0);
  if (pid <= 0) throw CLI::ValidationError("PID", text + " is not a process id");
  return pid;
}

using Texts = std::vector<std::string>;

CLI::Option* AddRepeatable(CLI::App& app, const std::string& name, const std::string& help,
                           const std::function<void(const Texts&)>& take) {
  return app.add_option_function<Texts>(name, take, help)
      ->allow_extra_args(false)
      ->multi_option_policy(CLI::MultiOptionPolicy::TakeAll);
}

template <typename Enum, size_t kCount>
void AddChoice(CLI::App& app, const std::string& name, const std::string& help,
               const std::array<std::string_view, kCount>& choices, std::optional<Enum>& chosen) {
  const auto take = [&choices, &chosen](const std::string& text) {
    chosen = static_cast<Enum>(std::ranges::find(choices, text) - choices.begin());
  };
  app.add_option_function<std::string>(name, take, help)
      ->check(CLI::IsMember(Texts(choices.begin(), choices.end())))
      ->option_text(fmt::format("{}", fmt::join(choices, "|")));
}

// A flag may be given both before and after the subcommand.
void Append(std::optional<Texts>& list, const Texts& more) {
  if (!list) list.emplace();
  list->insert(list->end(), more.begin(), more.end());
}

std::string RefuseEmpty(const std::string& path) { return path.empty() ? "the path is empty" : ""; }

void AddConfigFlag(CLI::App& app, Flags& flags) {
  app.add_option("--config.file", flags.config_file, "A YAML file of settings; flags win over it")
      ->check(RefuseEmpty)
      ->option_text("FILE");
}

void AddWebConfigFlag(CLI::App& app, Flags& flags) {
  app.add_option("--web.config.file", flags.web_config_file,
                 "TLS and passwords, in the format of Prometheus' exporters")
      ->check(RefuseEmpty)
      ->option_text("FILE");
}

void AddSearchFlags(CLI::App& app, Flags& flags) {
  AddConfigFlag(app, flags);
  AddRepeatable(app, "--path.segments", "A folder of segments; repeatable (default /dev/shm)",
                [&flags](const Texts& folders) { Append(flags.paths.segments, folders); })
      ->option_text("DIR");
  AddRepeatable(app, "--path.perfdata",
                "A folder of hsperfdata_* folders; repeatable (default /tmp)",
                [&flags](const Texts& folders) { Append(flags.paths.perfdata, folders); })
      ->option_text("DIR");
  app.add_flag_function(
      "--path.containers", [&flags](int64_t count) { flags.paths.containers = count > 0; },
      "Look inside containers too, or with =false do not (default: as root)");
}

void AddAddressFlag(CLI::App& app, Flags& flags, const std::string& help) {
  AddRepeatable(app, "--web.listen-address",
                help + " (default $VMPULSE_LISTEN_ADDRESS, else 127.0.0.1:10137)",
                [&flags](const Texts& addresses) {
                  for (const std::string& address : addresses) {
                    try {
                      flags.listen_addresses.push_back(config::ListenAddress::Parse(address));
                    } catch (const std::invalid_argument& error) {
                      throw CLI::ValidationError("--web.listen-address " + address, error.what());
                    }
                  }
                })
      ->option_text("HOST:PORT");
}

void AddServeFlags(CLI::App& app, Flags& flags) {
  AddAddressFlag(app, flags, "Where to listen; repeatable");
  AddWebConfigFlag(app, flags);
  AddSearchFlags(app, flags);
  AddChoice(app, "--log.level", "The least that is logged (default info)", kLogLevelNames,
            flags.log_level);
  AddChoice(app, "--log.format", "How it is logged (default text)", kLogFormatNames,
            flags.log_format);
}

template <typename Request>
void AddLayoutFlags(CLI::App& app, Request& request) {
  app.add_flag("--detail", request.detail, "Show every class, method and opcode pair");
  AddChoice(app, "--format", "The report's format (default text)", report::kFormatNames,
            request.format);
}

CLI::App* AddReport(CLI::App& parent, Flags& flags, ReportRequest& request) {
  CLI::App* app = parent.add_subcommand("report", "Print the statistics of live or dead VMs");
  app->add_option("VM|FILE", request.subjects, "Names, process ids or files, which are summed")
      ->type_name("");
  AddLayoutFlags(*app, request);
  const auto take_interval = [&request](const std::string& text) {
    request.interval = ParseDuration(text);
    if (request.interval > std::chrono::milliseconds(0)) return;
    throw CLI::ValidationError(
        "--interval " + text,
        std::string(request.interval ? "it must be at least 1ms" : kExpectedDuration));
  };
  CLI::Option* interval = app->add_option_function<std::string>(
      "--interval", take_interval, "Wait, and show only what happened meanwhile");
  AddRepeatable(*app, "--since", "Compare with a saved copy or another run; repeatable",
                [&request](const Texts& files) { request.since = files; })
      ->check(RefuseEmpty)
      ->option_text("FILE")
      ->excludes(interval->option_text("DURATION"));
  AddSearchFlags(*app, flags);
  return app->footer(kReportHelp);
}

CLI::App* AddRun(CLI::App& parent, RunRequest& request) {
  CLI::App* app = parent.add_subcommand("run", "Run a program, and report its final counts");
  app->add_option("COMMAND", "The program and its arguments, after --")->type_name("");
  AddLayoutFlags(*app, request);
  app->add_option("-o,--output", request.output,
                  "Print no report, and save the counts for `vmpulse report`")
      ->check(RefuseEmpty)
      ->check(
          [](const std::string& path) { return path.starts_with('-') ? "it needs a file" : ""; })
      ->option_text("FILE");
  CLI::Option* options = app->add_option("--agent-options", request.agent_options,
                                         "For the JVM agent, with commas between them");
  app->add_flag("--no-agent", request.no_agent, "Load no agent, for a JVM that refuses one")
      ->option_text(" ")
      ->excludes(options->option_text("OPTIONS"));
  return app->footer(kRunHelp);
}

// Where the command of `run` starts. CLI11 must not see it: it would take "[a,b]" for a list.
int FindCommand(int argc, char** argv) {
  if (argc < 2 || std::string_view(argv[1]) != "run") return argc;
  for (int i = 2; i < argc; ++i) {
    const std::string_view word = argv[i];
    if (word == "--" || !word.starts_with('-')) return i;
    if (word == "-o" || word == "--output" || word == "--format" || word == "--agent-options") ++i;
  }
  return argc;
}

// Each live VM keeps a descriptor open.
void RaiseDescriptorLimit() {
  rlimit limit{};
  if (getrlimit(RLIMIT_NOFILE, &limit) != 0) return;
  limit.rlim_cur = limit.rlim_max;
  setrlimit(RLIMIT_NOFILE, &limit);
}

int ParseAndRun(int argc, char** argv) {
  Flags flags;
  CLI::App app("A Prometheus exporter for what happens inside language VMs.", "vmpulse");
  app.set_version_flag("--version", fmt::format("vmpulse {}", kVersion));
  app.require_subcommand(0, 1);
  app.get_formatter()->column_width(36);
  AddServeFlags(app, flags);

  CLI::App* serve = app.add_subcommand("serve", "Serve /metrics (the default)");
  AddServeFlags(*serve, flags);
  serve->footer("Example:\n  vmpulse serve --web.listen-address :10137 --config.file vmpulse.yml");

  CLI::App* list = app.add_subcommand("list", "List the VMs, and explain what cannot be read");
  AddSearchFlags(*list, flags);
  list->footer("Example:\n  vmpulse list --path.perfdata /mnt/app-tmp");

  Texts files;
  std::optional<Format> format;
  static constexpr std::array<std::string_view, 2> kFormats = {"text", "openmetrics"};
  CLI::App* dump = app.add_subcommand("dump", "Print the metrics in files, of live or dead VMs");
  dump->add_option("FILE", files, "Segments or hsperfdata files")->required()->type_name("");
  AddChoice(*dump, "--format", "The exposition format (default text)", kFormats, format);
  AddConfigFlag(*dump, flags);
  dump->footer("Example:\n  vmpulse dump /dev/shm/vmpulse-1000/* /tmp/hsperfdata_app/4242");

  ReportRequest report_request;
  const CLI::App* report = AddReport(app, flags, report_request);

  const int own_count = FindCommand(argc, argv);
  const bool has_dashes = own_count < argc && std::string_view(argv[own_count]) == "--";
  RunRequest run_request{.command = {argv + own_count + (has_dashes ? 1 : 0), argv + argc}};
  const CLI::App* run = AddRun(app, run_request);

  int pid = 0;
  Texts options;
  std::string agent;
  CLI::App* attach =
      app.add_subcommand("attach", "Load the agent into a JVM, or switch its probes");
  attach
      ->add_option_function<std::string>(
          "PID", [&pid](const std::string& text) { pid = ParsePid(text); },
          "The JVM's process id, as this command sees it")
      ->required()
      ->type_name("");
  attach->add_option("OPTION", options, "The agent's options")->type_name("");
  attach->add_option("--agent", agent, "The agent (default: the one installed with vmpulse)")
      ->option_text("FILE");
  attach->footer(kAttachHelp);

  std::string folder;
  CLI::App* install = app.add_subcommand("install-agent", "Copy the agent into a folder");
  install->add_option("DIR", folder, "The folder, which is created if need be")
      ->required()
      ->check(RefuseEmpty)
      ->type_name("");
  install->footer("Example:\n  vmpulse install-agent /agent");

  CLI::App* health = app.add_subcommand("check-health", "Ask whether the exporter answers");
  AddAddressFlag(*health, flags, "Where it listens");
  AddConfigFlag(*health, flags);
  health->footer("Example:\n  vmpulse check-health --web.listen-address :10137");

  CLI::App* check = app.add_subcommand("check-config", "Check a configuration file");
  check->add_option("FILE,--config.file", flags.config_file, "The file")->type_name("");
  AddWebConfigFlag(*check, flags);
  check->footer(
      "Examples:\n  vmpulse check-config vmpulse.yml\n  vmpulse check-config --web.config.file "
      "web.yml");
  app.footer(kExamples);

  try {
    app.parse(own_count, argv);
    if (*run && run_request.command.empty()) {
      throw CLI::ValidationError("expected vmpulse run [OPTIONS] -- COMMAND");
    }
    if (!run_request.output.empty() && (run_request.format || run_request.detail)) {
      throw CLI::ValidationError(
          "-o saves counts and prints no report. Use `vmpulse run -o FILE`, and then `vmpulse "
          "report FILE` with --format json or --detail");
    }
    if (*check && flags.config_file.empty() && flags.web_config_file.empty()) {
      throw CLI::RequiredError("FILE or --web.config.file");
    }
  } catch (const CLI::Success& success) {
    return app.exit(success);
  } catch (const CLI::ParseError& error) {
    Complain(fmt::format("{}. See --help.", error.what()));
    return kBadUsage;
  }

  if (*run) return RunCommand(run_request);  // which must inherit the limit as it is
  RaiseDescriptorLimit();
  if (*list) return List(flags);
  if (*report) return Report(flags, report_request);
  if (*dump) return Dump(flags, files, format.value_or(Format::kText));
  if (*attach) return Attach(pid, options, agent);
  if (*install) return InstallAgent(folder);
  if (*health) return CheckHealth(flags);
  if (*check) return CheckConfig(flags);
  return Serve(flags);
}

}  // namespace

int Run(int argc, char** argv) {
  try {
    return ParseAndRun(argc, argv);
  } catch (const std::exception& error) {
    Complain(error.what());
    return kFailure;
  }
}

}  // namespace vmpulse::cli
