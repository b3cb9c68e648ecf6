#include "mbeans/random_rules.h"

#include <fmt/format.h>

#include <algorithm>

namespace vmpulse::test {
namespace {

// No text here has a single quote.
std::string YamlList(const std::vector<std::string>& words) {
  return words.empty() ? "[]" : fmt::format("['{}']", fmt::join(words, "', '"));
}

// Its parts are for the domain, the properties, the path, the attribute and the value.
std::string RandomPattern(Dice& dice) {
  if (dice.Percent(12)) {
    return dice.OneOf({".*", R"((\w+))", "Count|(Usage)", R"((\d+))", "(?i)POOL.*(count|value)",
                       R"(type=(\w+).*\1?>(\w+):)", "(?s)>([^>:]+): (.*)", R"(\Qx.y\E(.*?):)"});
  }
  std::string pattern = dice.OneOf({"", "shop", R"(shop\.(\w+))", R"((\w+))", "^([^<]+)",
                                    "^(?<domain>[^<]+)", "(?:shop|Cache-2)", "shop.?d?b?"});
  pattern += dice.OneOf({"<[^>]*>", "<(.*)>", R"(<type=(\w+), ([\w-]+)=(.+)>)", "<type=(.+)>",
                         "<([^=]+)=([^,>]*).*>", "<.*name=([^,>]+).*>", "<type=(?!Pool)(.+?),.*>",
                         R"(<type=(\w+)(?:, name=(\w+))?.*>)"});
  pattern += dice.OneOf({"<>", "<>", "<(.*)>", "<[^>]*>", "<[^>]*>", R"(<(\w+)(?:, (\w+))?>)"});
  pattern += dice.Percent(75) ? dice.OneOf({R"((\w+))", "([^:]+)", "([^:]+)", "(.+)", "([a-z_]+)"})
                              : dice.OneOf({"(Count|Value|used)", R"((\d+)th_?[Pp]ercentile)",
                                            "mean_rate", "Owner-Id", dice.Among(kAttributeNames)});
  if (dice.Percent(55)) return pattern + dice.OneOf({"", ":"});
  return pattern + ": " +
         dice.OneOf({R"((\d+))", R"((\d+)$)", "(.*)", "(.+)", "true", "-", R"(\d\.\d+E)", "[1-4]",
                     "0$", R"(\d{3})", "([a-z ]+)", "(NaN|Infinity)", "<cache>", R"(is (\w+))",
                     R"(\d+\.(\d))", "(?!0)", R"([\d.]+$)"});
}

// Replaces each @ with a reference to one of the pattern's groups.
std::string Template(Dice& dice, const std::string& pattern, const std::string& form) {
  const bool has_name = pattern.find("(?<") != std::string::npos;
  int groups = has_name ? 1 : 0;
  for (size_t i = 0; i < pattern.size(); ++i) groups += pattern[i] == '(' && pattern[i + 1] != '?';
  std::string text;
  for (const char character : form) {
    if (character != '@') {
      text += character;
    } else if (has_name && dice.Percent(20)) {
      text += "${domain}";
    } else {
      text += groups == 0 ? "5" : fmt::format("${}", dice.Between(1, groups));
    }
  }
  return text;
}

std::string RandomNaming(Dice& dice, const std::string& pattern) {
  const auto fill = [&](const std::vector<std::string>& forms) {
    return Template(dice, pattern, dice.OneOf(forms));
  };
  std::string text =
      fmt::format("  name: '{}'\n", fill({"m", "m_@", "M_@_@", "@", "@_total", "m_total", "a:b_@",
                                          "9_@__x_info", R"(x\$@)", "m_Total"}));
  if (dice.Percent(40)) text += fmt::format("  help: '{}'\n", fill({"About @", "", R"(A \\ "@")"}));
  const Command labels = dice.Some({"kind", "vm", "quantile", "Mixed-Case", "@"}, 0, 3);
  if (!labels.empty()) text += "  labels:\n";
  for (const std::string& label : labels) {
    text += fmt::format("    '{}': ", fill({label}));
    text += fmt::format("'{}'\n", fill({"@", "@", "0.@", "@0", "@/@", "$0", "fixed", ""}));
  }
  return text;
}

std::string RandomRule(Dice& dice, bool is_cached) {
  std::string text = fmt::format("- cache: {}\n", is_cached);
  if (dice.Percent(25)) text += "  attrNameSnakeCase: true\n";
  if (dice.Percent(25))
    text += "  valueFactor: " + dice.OneOf({"0.001", "100", "'1e-6'", "0"}) + "\n";
  if (dice.Percent(60)) {
    text += "  type: " + dice.OneOf({"GAUGE", "GAUGE", "COUNTER", "UNTYPED", "gauge"}) + "\n";
  }
  if (dice.Percent(5)) return text;

  const std::string pattern = RandomPattern(dice);
  text += "  pattern: '" + pattern + "'\n";
  if (dice.Percent(25)) {
    text +=
        "  value: " + Template(dice, pattern, dice.OneOf({"1", "2.5", "'@'", "'1@'", "''"})) + "\n";
  }
  return dice.Percent(80) ? text + RandomNaming(dice, pattern) : text;
}

std::string RandomBeanFilters(Dice& dice, RandomBeans& beans) {
  std::string text;
  for (const char* key : {"includeObjectNames", "whitelistObjectNames"}) {
    if (!dice.Percent(20)) continue;
    const Command names = {"shop*:*", "*:type=Pool,*", "Cache-?:*", "*:name=*,*", beans.AnyName()};
    text += fmt::format("{}: {}\n", key, YamlList(dice.Some(names, dice.Percent(10) ? 0 : 2, 4)));
  }
  // The JDK's own beans are mostly left out, because they far outnumber the others.
  for (const char* key : {"excludeObjectNames", "blacklistObjectNames"}) {
    if (!dice.Percent(70)) continue;
    const Command names = dice.Some({"shop.db:*", "*:type=Q*", beans.AnyName()}, 0, 1);
    text += fmt::format("{}: {}\n", key, YamlList(names + Command{"java.*:*"}));
  }
  return text;
}

std::string RandomAttributeFilter(Dice& dice, RandomBeans& beans, const std::string& key) {
  std::map<std::string, Command> attributes = {{"shop:*", {"Count"}}};
  for (int i = 0; i < 8; ++i) {
    const std::string name = beans.AnyName();
    attributes[name] = dice.Some(kAttributeNames + Command{kTextAttribute}, 1, 9);
  }
  std::string text = key + ":\n";
  for (const auto& [name, list] : attributes)
    text += fmt::format("  '{}': {}\n", name, YamlList(list));
  return text;
}

std::string RandomCustomizer(Dice& dice, bool has_labels) {
  std::string text = fmt::format("- mbeanFilter:\n    domain: '{}'\n", dice.Among(kBeanDomains));
  if (dice.Percent(40)) text += "    properties: {type: " + dice.OneOf({"Pool", "Queue"}) + "}\n";
  if (has_labels) text += fmt::format("  attributesAsLabels: [{}, Absent]\n", kTextAttribute);
  if (has_labels && dice.Percent(50)) return text;
  text += "  extraMetrics:\n";
  for (const std::string& name : dice.Some({"isActive", "limit_total", "Weight"}, 1, 2)) {
    text +=
        fmt::format("  - name: {}\n    value: {}\n", name, dice.OneOf({"true", "3", "0.5", "ok"}));
    if (dice.Percent(50)) text += "    description: A constant\n";
  }
  return text;
}

}  // namespace

std::string RandomRuleFile(Dice& dice, RandomBeans& beans, Release release) {
  const bool is_new = release == Release::k160;
  Command switches = {"lowercaseOutputName", "lowercaseOutputLabelNames",
                      "autoExcludeObjectNameAttributes", "attrNameSnakeCase"};
  if (is_new) switches = switches + Command{"inferCounterTypeFromName", "excludeJvmMetrics"};
  std::string text = RandomBeanFilters(dice, beans);
  if (dice.Percent(10)) text += "startDelaySeconds: 0\nwhitelist: ['none:*']\n";
  for (const std::string& key : switches) {
    if (dice.Percent(50)) text += fmt::format("{}: {}\n", key, dice.Percent(65));
  }
  if (dice.Percent(25)) text += RandomAttributeFilter(dice, beans, "excludeObjectNameAttributes");
  if (is_new && dice.Percent(15)) {
    text += RandomAttributeFilter(dice, beans, "includeObjectNameAttributes");
  }
  const bool has_labels = is_new && dice.Percent(35);
  if (has_labels || (is_new && dice.Percent(25))) {
    text += "metricCustomizers:\n";
    for (int i = dice.Between(1, 4); i > 0; --i) text += RandomCustomizer(dice, has_labels);
  }
  if (dice.Percent(8)) return text.empty() ? "{}\n" : text;

  // The two releases disagree on what the cache holds. In 1.6.0, a cached match hides an earlier
  // rule that matches later, and keeps old attributesAsLabels. So its files have neither case.
  text += "rules:\n";
  bool may_cache = !has_labels;
  for (int count = dice.Between(1, 8); count > 0; --count) {
    const bool is_cached = may_cache && dice.Percent(is_new ? 50 : 25);
    if (is_new && !is_cached) may_cache = false;
    text += RandomRule(dice, is_cached);
  }
  return text;
}

}  // namespace vmpulse::test
