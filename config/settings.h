// Every setting, with its default. config/vmpulse.yml describes each one.
#ifndef VMPULSE_CONFIG_SETTINGS_H_
#define VMPULSE_CONFIG_SETTINGS_H_

#include <chrono>
#include <cstddef>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "common/listen_address.h"
#include "config/log_settings.h"
#include "config/pattern.h"

namespace vmpulse::config {

using vmpulse::ListenAddress;

// A member that is unset gets a default that depends on the environment. It is an error if a
// configured folder is missing, but not if a default one is.
struct PathSettings {
  std::optional<std::vector<std::string>> segments;
  std::optional<std::vector<std::string>> perfdata;
  std::optional<bool> containers;

  bool operator==(const PathSettings&) const = default;
};

struct RenameRule {
  Pattern match;
  std::string name;
};

inline constexpr size_t kDefaultSeriesLimit = 200'000;

struct VmSettings {
  std::chrono::milliseconds grace_period = std::chrono::minutes(5);
  size_t series_limit = kDefaultSeriesLimit;
  std::vector<RenameRule> rename;
  Filter filter;  // Applies to the names after renaming.

  // Returns the name from the first rule that matches and gives a non-empty result, or else `name`.
  [[nodiscard]] std::string Rename(const std::string& name) const;
};

struct FamilySettings {
  Filter filter;
  bool jvm_names = true;

  [[nodiscard]] bool Accepts(std::string_view name) const;
};

using Labels = std::map<std::string, std::string>;

struct Settings {
  std::vector<ListenAddress> listen_addresses = {DefaultListenAddress()};
  std::string web_config_file;  // Empty means plain HTTP with no passwords.
  LogLevel log_level = LogLevel::kInfo;
  LogFormat log_format = LogFormat::kText;
  PathSettings paths;
  VmSettings vms;
  FamilySettings families;
  Labels labels;
  bool like_jmx_exporter = false;
};

}  // namespace vmpulse::config

#endif  // VMPULSE_CONFIG_SETTINGS_H_
