#include "config/load.h"

#include <re2/re2.h>

#include <cerrno>
#include <optional>
#include <vector>

#include "common/files.h"
#include "common/text.h"
#include "common/units.h"
#include "config/yaml_value.h"
#include "format/rules.h"

namespace vmpulse::config {
namespace {

using Value = const YamlValue&;

size_t ReadPositiveNumber(Value value) {
  const size_t number = ParseNumber<uint32_t>(value.Text()).value_or(0);
  if (number == 0) value.FailValue("expected a whole number from 1 to 4294967295, in digits alone");
  return number;
}

std::chrono::milliseconds ReadDuration(Value value) {
  const auto duration = ParseDuration(value.Text());
  if (!duration) value.FailValue(kExpectedDuration);
  return *duration;
}

Pattern ReadPattern(Value value) {
  return value.Parsed([](const std::string& text) { return Pattern(text); });
}

std::vector<Pattern> ReadPatterns(Value value) {
  std::vector<Pattern> patterns;
  for (Value item : value.Items()) patterns.push_back(ReadPattern(item));
  return patterns;
}

void ReadAddresses(Value value, std::vector<ListenAddress>& addresses) {
  if (value.IsEmpty()) return;
  addresses.clear();
  for (Value item : value.Items()) addresses.push_back(item.Parsed(ListenAddress::Parse));
  if (addresses.empty()) value.Fail("give at least one address");
}

// A key with nothing under it keeps the default; [] means no folder at all.
std::optional<std::vector<std::string>> ReadFolders(Value value) {
  if (value.IsEmpty()) return std::nullopt;
  std::vector<std::string> folders;
  for (Value item : value.Items()) folders.push_back(item.Path());
  return folders;
}

RenameRule ReadRenameRule(Value value) {
  std::optional<YamlValue> match;
  std::optional<YamlValue> name;
  value.ReadFields(
      {{"match", [&](Value v) { match.emplace(v); }}, {"name", [&](Value v) { name.emplace(v); }}});
  if (!match || !name) value.Fail(R"(a rule needs both "match" and "name")");
  RenameRule rule{ReadPattern(*match), name->Text()};
  name->Parsed([&](const std::string& text) { rule.match.CheckReplacement(text); });
  return rule;
}

void ReadVms(Value value, VmSettings& vms) {
  value.ReadFields({
      {"grace_period", [&](Value v) { vms.grace_period = ReadDuration(v); }},
      {"series_limit", [&](Value v) { vms.series_limit = ReadPositiveNumber(v); }},
      {"rename",
       [&](Value v) {
         for (Value item : v.Items()) vms.rename.push_back(ReadRenameRule(item));
       }},
      {"include", [&](Value v) { vms.filter.include = ReadPatterns(v); }},
      {"exclude", [&](Value v) { vms.filter.exclude = ReadPatterns(v); }},
  });
}

void ReadFamilies(Value value, FamilySettings& families) {
  value.ReadFields({
      {"include", [&](Value v) { families.filter.include = ReadPatterns(v); }},
      {"exclude", [&](Value v) { families.filter.exclude = ReadPatterns(v); }},
      {"jvm_names", [&](Value v) { families.jvm_names = v.Flag(); }},
  });
}

void ReadPaths(Value value, PathSettings& paths) {
  value.ReadFields({
      {"segments", [&](Value v) { paths.segments = ReadFolders(v); }},
      {"perfdata", [&](Value v) { paths.perfdata = ReadFolders(v); }},
      {"containers", [&](Value v) { paths.containers = v.Flag(); }},
  });
}

void ReadWeb(Value value, Settings& settings) {
  value.ReadFields({
      {"listen_address", [&](Value v) { ReadAddresses(v, settings.listen_addresses); }},
      {"config_file", [&](Value v) { settings.web_config_file = v.Path(); }},
  });
}

void ReadLog(Value value, Settings& settings) {
  value.ReadFields({
      {"level", [&](Value v) { settings.log_level = LogLevel(v.Choice(kLogLevelNames)); }},
      {"format", [&](Value v) { settings.log_format = LogFormat(v.Choice(kLogFormatNames)); }},
  });
}

void ReadCompatibility(Value value, Settings& settings) {
  value.ReadFields({{"jmx_exporter", [&](Value v) { settings.like_jmx_exporter = v.Flag(); }}});
}

void ReadLabels(Value value, Labels& labels) {
  for (const auto& [name, text] : value.Entries()) {
    if (!segment::IsValidLabelName(name)) {
      text.Fail(
          "not a usable label name. Use letters, digits and _, start with neither a digit nor __, "
          "and avoid vm, pid, container_id, le and quantile");
    }
    labels[name] = text.Text();
  }
}

}  // namespace

Settings Load(const std::string& path, Settings settings) {
  const auto text = ReadFile(path, yaml::kMaxBytes + 1);
  if (!text) throw std::runtime_error(path + ": " + ErrorText(errno));
  // The file may be a web configuration or a private key that was given to the wrong flag.
  const bool is_secret = RE2::PartialMatch(*text, "basic_auth_users|tls_server_config|PRIVATE KEY");
  const auto document =
      YamlValue::Parse(path, *text, is_secret ? Secrecy::kSecret : Secrecy::kNone);
  for (const auto& [key, value] : document.Entries()) {
    if (key.ends_with("_server_config") || key == "basic_auth_users") {
      value.Fail("this belongs in the file that is given to --web.config.file");
    }
  }
  document.ReadFields({
      {"web", [&](Value v) { ReadWeb(v, settings); }},
      {"log", [&](Value v) { ReadLog(v, settings); }},
      {"path", [&](Value v) { ReadPaths(v, settings.paths); }},
      {"vms", [&](Value v) { ReadVms(v, settings.vms); }},
      {"families", [&](Value v) { ReadFamilies(v, settings.families); }},
      {"labels", [&](Value v) { ReadLabels(v, settings.labels); }},
      {"compatibility", [&](Value v) { ReadCompatibility(v, settings); }},
  });
  return settings;
}

}  // namespace vmpulse::config
