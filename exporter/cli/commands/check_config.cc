#include <fmt/format.h>

#include <string>
#include <vector>

#include "base/enum_name.h"
#include "cli/command.h"
#include "cli/output.h"
#include "discovery/search.h"
#include "mbean_rules/review.h"
#include "web/security/policy.h"

namespace vmpulse::cli {
namespace {

std::string DescribeFilter(const config::Filter& filter) {
  const auto quoted = [](const std::vector<config::Pattern>& patterns) {
    std::vector<std::string_view> texts;
    texts.reserve(patterns.size());
    for (const config::Pattern& pattern : patterns) texts.emplace_back(pattern.text());
    return fmt::format("'{}'", fmt::join(texts, "', '"));
  };
  return (filter.include.empty() ? "all" : quoted(filter.include)) +
         (filter.exclude.empty() ? "" : " except " + quoted(filter.exclude));
}

void PrintValid(const std::string& file) { Print(Printable(file) + " is valid. It means:\n"); }

void PrintLine(std::string_view title, const std::string& text) {
  Print(fmt::format("  {:14}{}\n", title, Printable(text)));
}

void PrintSettings(const config::Settings& settings) {
  for (const auto& address : settings.listen_addresses) PrintLine("listen on", address.ToString());
  PrintLine("log", fmt::format("{}, as {}", NameOf(kLogLevelNames, settings.log_level),
                               NameOf(kLogFormatNames, settings.log_format)));
  PrintLine("search", DescribeSearch(settings.paths));
  PrintLine("grace period",
            fmt::format("{}s", std::chrono::duration<double>(settings.vms.grace_period).count()));
  PrintLine("series limit", std::to_string(settings.vms.series_limit));
  for (const auto& [match, name] : settings.vms.rename) {
    PrintLine("rename", fmt::format("'{}' to '{}'", match.text(), name));
  }
  PrintLine("VMs", DescribeFilter(settings.vms.filter));
  PrintLine("families", DescribeFilter(settings.families.filter) +
                            (settings.families.jvm_names ? "" : ", and no jvm_*"));
  for (const auto& [name, value] : settings.labels) {
    PrintLine("label", fmt::format("{}=\"{}\"", name, value));
  }
}

std::string DescribeBeans(const mbean_rules::RuleFile& file) {
  const auto quoted = [](const std::vector<mbean_rules::BeanName>& beans) {
    std::vector<std::string_view> texts;
    texts.reserve(beans.size());
    for (const mbean_rules::BeanName& bean : beans) texts.emplace_back(bean.text);
    return texts.empty() ? "none" : fmt::format("'{}'", fmt::join(texts, "', '"));
  };
  return (file.included ? quoted(*file.included) : "all") +
         (file.excluded.empty() ? "" : " except " + quoted(file.excluded));
}

// Returns whether the file has no error.
bool CheckRuleFile(const std::string& path) {
  const auto file = mbean_rules::ParseRuleFile(path, mbean_rules::ReadRuleText(path));
  const auto [errors, warnings] = mbean_rules::ReviewRuleFile(path, file);
  for (const std::string& warning : warnings) PrintError("warning: " + warning);
  for (const std::string& error : errors) PrintError(error);
  if (!errors.empty()) return false;
  PrintValid(path);
  const bool has_no_rules_key = file.rules.size() == 1 && file.rules[0].line == 0;
  PrintLine("rules", has_no_rules_key ? "one, which gives every attribute its default name"
                                      : std::to_string(file.rules.size()));
  PrintLine("beans", DescribeBeans(file));
  Print("The JVM has the last word on patterns, and the agent reports any that it refuses.\n");
  return true;
}

class CheckConfigCommand final : public Command {
 public:
  void Define(CLI::App& app, Flags& flags) override {
    app.add_option("FILE,--config.file", flags.config_file, "The file")->type_name("");
    AddWebConfigFlag(app, flags);
    app.add_option("--mbeans", rule_file_, "A rule file of jmx_exporter, for the agent")
        ->option_text("FILE");
    app.footer(R"(Examples:
  vmpulse check-config vmpulse.yml
  vmpulse check-config --web.config.file web.yml
  vmpulse check-config --mbeans kafka.yml)");
  }

  int Run(const Flags& flags) override {
    if (flags.config_file.empty() && flags.web_config_file.empty() && rule_file_.empty()) {
      throw CLI::RequiredError("FILE, --web.config.file or --mbeans");
    }
    const config::Settings settings = flags.Resolve();
    if (!flags.config_file.empty()) {
      PrintValid(flags.config_file);
      PrintSettings(settings);
    }
    if (!settings.web_config_file.empty()) {
      config::WatchedFiles files;
      const security::Policy policy(settings.web_config_file, files);
      PrintValid(settings.web_config_file);
      for (const auto& [title, text] : policy.Describe()) PrintLine(title, text);
    }
    return rule_file_.empty() || CheckRuleFile(rule_file_) ? 0 : 1;
  }

 private:
  std::string rule_file_;
};

}  // namespace

std::unique_ptr<Command> NewCheckConfigCommand() { return std::make_unique<CheckConfigCommand>(); }

}  // namespace vmpulse::cli
