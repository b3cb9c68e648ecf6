#include "attach/rule_path.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <filesystem>
#include <functional>
#include <vector>

#include "common/text.h"
#include "procfs/process_root.h"

namespace vmpulse::attach {

RulePath::RulePath(const std::string& options) {
  std::vector<std::string> resolved;
  for (const std::string_view option : Split(options, ",")) {
    std::string_view value = option;
    const bool is_rules = Trim(TakeUntil(value, '=')) == "mbeans";
    resolved.emplace_back(is_rules && !value.empty() ? "mbeans=" + Resolve(std::string(Trim(value)))
                                                     : std::string(option));
  }
  options_ = fmt::format("{}", fmt::join(resolved, ","));
}

std::string RulePath::Resolve(const std::string& path) {
  constexpr std::array<std::string_view, 4> kSwitches = {"on", "off", "true", "false"};
  real_path_.clear();
  if (path.starts_with('/') ||
      std::ranges::any_of(kSwitches, std::bind_front(EqualsIgnoringCase, path)) ||
      stat(path.c_str(), &status_) != 0 || !S_ISREG(status_.st_mode)) {
    return path;
  }
  real_path_ = std::filesystem::canonical(path);
  // The links stay, because Kubernetes updates a mounted ConfigMap by changing one.
  std::string absolute = std::filesystem::absolute(path);
  if (absolute.find(',') != std::string::npos) {
    throw std::runtime_error(
        fmt::format("an option cannot hold the comma in {}. Move the rule file.", absolute));
  }
  return absolute;
}

void RulePath::RequireVisible(const Target& target) const {
  if (real_path_.empty()) return;
  struct stat seen{};
  if (fstat(OpenFileInRoot(target.process(), real_path_).get(), &seen) != 0 ||
      seen.st_dev != status_.st_dev || seen.st_ino != status_.st_ino) {
    throw target.Error(fmt::format(
        "cannot read {}, which is outside its container or closed to its user. Put the rule file "
        "where it can, and give the full path as it sees it",
        real_path_));
  }
}

}  // namespace vmpulse::attach
