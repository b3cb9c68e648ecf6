#include <fmt/format.h>

#include <string>
#include <vector>

#include "cli/commands.h"
#include "cli/output.h"
#include "model/vm.h"
#include "sources/search.h"

namespace vmpulse::cli {
namespace {

std::string Describe(const config::Filter& filter) {
  const auto quoted = [](const std::vector<config::Pattern>& patterns) {
    std::vector<std::string_view> texts;
    texts.reserve(patterns.size());
    for (const config::Pattern& pattern : patterns) texts.emplace_back(pattern.text());
    return fmt::format("'{}'", fmt::join(texts, "', '"));
  };
  return (filter.include.empty() ? "all" : quoted(filter.include)) +
         (filter.exclude.empty() ? "" : " except " + quoted(filter.exclude));
}

}  // namespace

int CheckConfig(const Flags& flags) {
  const config::Settings settings = flags.Resolve();
  Print(Printable(flags.config_file) + " is valid. It means:\n");
  const auto line = [](std::string_view title, const std::string& text) {
    Print(fmt::format("  {:14}{}\n", title, Printable(text)));
  };
  for (const auto& address : settings.listen_addresses) line("listen on", address.ToString());
  line("log", fmt::format("{}, as {}", NameOf(kLogLevelNames, settings.log_level),
                          NameOf(kLogFormatNames, settings.log_format)));
  line("search", DescribeSearch(settings.paths));
  line("grace period",
       fmt::format("{}s", std::chrono::duration<double>(settings.vms.grace_period).count()));
  line("series limit", std::to_string(settings.vms.series_limit));
  for (const auto& [match, name] : settings.vms.rename) {
    line("rename", fmt::format("'{}' to '{}'", match.text(), name));
  }
  line("VMs", Describe(settings.vms.filter));
  line("families",
       Describe(settings.families.filter) + (settings.families.jvm_names ? "" : ", and no jvm_*"));
  for (const auto& [name, value] : settings.labels) {
    line("label", fmt::format("{}=\"{}\"", name, value));
  }
  return 0;
}

}  // namespace vmpulse::cli
