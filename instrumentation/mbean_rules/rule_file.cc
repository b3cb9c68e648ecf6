#include "mbean_rules/rule_file.h"

#include <fcntl.h>
#include <sys/stat.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <stdexcept>

#include "common/files.h"
#include "common/unique_fd.h"
#include "mbean_rules/sections.h"

namespace vmpulse::mbean_rules {
namespace {

constexpr size_t kMaxValues = 65'536;

constexpr auto kJvmDomains = std::to_array<std::string_view>(
    {"com.sun.management", "com.sun.management.jmxremote", "java.lang", "java.nio",
     "java.util.logging", "javax.management", "javax.management.remote", "jdk.internal",
     "jdk.management", "jdk.management.jfr", "sun.management"});

std::vector<BeanName> ReadBeanNames(const Value& list) {
  std::vector<BeanName> names;
  for (const Value& item : list.Items()) names.push_back({item.line(), item.Text()});
  return names;
}

std::vector<BeanAttributes> ReadBeanAttributes(const Value& mapping) {
  std::vector<BeanAttributes> beans;
  for (const Value& entry : mapping.Entries()) {
    beans.push_back({{entry.line(), entry.Key().Text()}, entry.Texts()});
  }
  return beans;
}

// A domain stays if a pattern of the included beans names it.
void ExcludeJvmDomains(int line, RuleFile& file) {
  for (const std::string_view domain : kJvmDomains) {
    const std::string prefix = std::string(domain) + ":";
    const auto names_it = [&prefix](const BeanName& name) { return name.text.starts_with(prefix); };
    if (!file.included || std::ranges::none_of(*file.included, names_it)) {
      file.excluded.push_back({line, prefix + "*"});
    }
  }
}

void RefuseRemoteJvm(const Value& value) {
  value.Fail(
      "the agent reads only the JVM that it runs in. Remove this key, and load the agent there");
}

void WarnOfRemoteLogin(const Value& value) {
  value.Warn("has no effect, since the agent opens no JMX connection");
}

void WarnOfHttpServer(const Value& value) {
  value.Warn(
      "has no effect, so it does NOT protect the metrics. Set TLS and passwords in the exporter's "
      "--web.config.file, as docs/operators/tls.md shows");
}

// Returns the field of a key's older spelling, which counts only if the newer one is absent.
Value::Field OlderSpelling(const Value& top, std::string_view key, const Value::Field& newer) {
  if (!top.Has(newer.key)) return {key, newer.read};
  return {key, [newer_key = std::string(newer.key)](const Value& v) {
            v.Warn("has no effect, since " + newer_key + " is given too");
          }};
}

RuleFile ReadTopLevel(const Value& top) {
  if (top.Has("apiVersion") && top.Has("kind") && !top.Has("rules")) {
    top.Fail(
        "this is a Kubernetes manifest, not a rule file. Mount the ConfigMap and give the path of "
        "the file in it, or save the text under \"data\" as a file");
  }
  RuleFile file;
  int exclusion_line = 0;
  const Value::Field include = {"includeObjectNames",
                                [&](const Value& v) { file.included = ReadBeanNames(v); }};
  const Value::Field exclude = {"excludeObjectNames",
                                [&](const Value& v) { file.excluded = ReadBeanNames(v); }};
  const auto seconds = [](const Value& v) {
    return std::chrono::seconds(v.IsNull() ? 0 : std::max(v.Integer(), 0));
  };
  top.ReadFields({
      {"rules", [&](const Value& v) { file.rules = ReadRules(v); }},
      {"lowercaseOutputName", [&](const Value& v) { file.lowercase_names = v.Flag(); }},
      {"lowercaseOutputLabelNames", [&](const Value& v) { file.lowercase_label_names = v.Flag(); }},
      include,
      exclude,
      OlderSpelling(top, "whitelistObjectNames", include),
      OlderSpelling(top, "blacklistObjectNames", exclude),
      {"includeObjectNameAttributes",
       [&](const Value& v) {
         if (!v.IsNull()) file.included_attributes = ReadBeanAttributes(v);
       }},
      {"excludeObjectNameAttributes",
       [&](const Value& v) { file.excluded_attributes = ReadBeanAttributes(v); }},
      {"autoExcludeObjectNameAttributes",
       [&](const Value& v) { file.excludes_unsupported_attributes = v.Flag(); }},
      {"metricCustomizers", [&](const Value& v) { file.customizers = ReadCustomizers(v); }},
      {"inferCounterTypeFromName",
       [&](const Value& v) { file.infers_counters = !v.IsNull() && v.Flag(); }},
      {"excludeJvmMetrics",
       [&](const Value& v) {
         file.excludes_jvm_metrics = !v.IsNull() && v.Flag();
         exclusion_line = v.line();
       }},
      {"startDelaySeconds", [&](const Value& v) { file.start_delay = seconds(v); }},
      {"scrapeTimeoutSeconds",
       [&](const Value& v) {
         if (seconds(v).count() == 0) return v.Warn("has no effect unless it is 1 or more");
         file.scrape_timeout = seconds(v);
       }},
      {"hostPort", RefuseRemoteJvm},
      {"jmxUrl",
       [](const Value& v) {
         if (!v.IsNull() && !v.Printed().empty()) RefuseRemoteJvm(v);
         WarnOfRemoteLogin(v);
       }},
      {"username", WarnOfRemoteLogin},
      {"password", WarnOfRemoteLogin},
      {"ssl", WarnOfRemoteLogin},
      {"httpServer", WarnOfHttpServer},
      {"openTelemetry",
       [](const Value& v) {
         v.Warn("has no effect. The exporter is scraped, and pushes nothing");
       }},
  });
  if (file.excludes_jvm_metrics) ExcludeJvmDomains(exclusion_line, file);
  return file;
}

}  // namespace

std::string ReadRuleText(const std::string& path) {
  // Opening a device can have effects, so the type is checked first. O_NONBLOCK covers a file that
  // is replaced in between.
  struct stat status{};
  if (stat(path.c_str(), &status) == 0 && !S_ISREG(status.st_mode)) {
    throw std::runtime_error(path + ": not a regular file");
  }
  const UniqueFd fd(open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NOCTTY | O_NONBLOCK));
  std::optional<std::string> text = fd ? ReadFrom(fd.get(), yaml::kMaxBytes + 1) : std::nullopt;
  if (!text) {
    const std::string cause = ErrorText(errno);
    throw std::runtime_error(path + ": " + cause);
  }
  return *std::move(text);
}

RuleFile ParseRuleFile(const std::string& path, std::string text) {
  const yaml::NodePointer document =
      yaml::ParseDocument(path, std::move(text), kMaxValues, yaml::Secrecy::kSecret);
  Source source = {.path = path};
  const Value top(source, *document);
  RuleFile file = top.IsNull() ? RuleFile() : ReadTopLevel(top);
  file.warnings = std::move(source.warnings);
  return file;
}

}  // namespace vmpulse::mbean_rules
