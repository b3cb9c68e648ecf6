#include "cli/options.h"

#include <cstdint>
#include <stdexcept>

#include "common/units.h"

namespace vmpulse::cli {
namespace {

// A flag may be given both before and after the subcommand.
void Append(std::optional<Texts>& list, const Texts& more) {
  if (!list) list.emplace();
  list->insert(list->end(), more.begin(), more.end());
}

}  // namespace

CLI::Option* AddRepeatable(CLI::App& app, const std::string& name, const std::string& help,
                           const std::function<void(const Texts&)>& take) {
  return app.add_option_function<Texts>(name, take, help)
      ->allow_extra_args(false)
      ->multi_option_policy(CLI::MultiOptionPolicy::TakeAll);
}

CLI::Option* AddInterval(CLI::App& app, const std::string& help, std::chrono::milliseconds least,
                         std::optional<std::chrono::milliseconds>& interval) {
  const auto take = [least, &interval](const std::string& text) {
    interval = ParseDuration(text);
    if (interval >= least) return;
    throw CLI::ValidationError("--interval " + text,
                               interval ? fmt::format("it must be at least {}ms", least.count())
                                        : std::string(kExpectedDuration));
  };
  return app.add_option_function<std::string>("--interval", take, help)->option_text("DURATION");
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

void AddCompatibilityFlag(CLI::App& app, Flags& flags) {
  app.add_flag_function(
      "--compatibility.jmx-exporter",
      [&flags](int64_t count) { flags.like_jmx_exporter = count > 0; },
      "Serve bare process_* names, and hide a dead VM's gauges");
}

void AddAddressFlag(CLI::App& app, Flags& flags, const std::string& help) {
  AddRepeatable(app, "--web.listen-address",
                help + " (default $VMPULSE_LISTEN_ADDRESS, else 127.0.0.1:10137)",
                [&flags](const Texts& addresses) {
                  for (const std::string& address : addresses) {
                    try {
                      flags.listen_addresses.push_back(ListenAddress::Parse(address));
                    } catch (const std::invalid_argument& error) {
                      throw CLI::ValidationError("--web.listen-address " + address, error.what());
                    }
                  }
                })
      ->option_text("HOST:PORT");
}

}  // namespace vmpulse::cli
