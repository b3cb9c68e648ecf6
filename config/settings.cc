#include "config/settings.h"

namespace vmpulse::config {

std::string VmSettings::Rename(const std::string& name) const {
  for (const RenameRule& rule : rename) {
    const auto renamed = rule.match.Replace(name, rule.name);
    if (renamed && !renamed->empty()) return *renamed;
  }
  return name;
}

bool FamilySettings::Accepts(std::string_view name) const {
  if (!jvm_names && name.starts_with("jvm_")) return false;
  // These families tell whether the other numbers can be trusted, so they are served unless
  // `exclude` matches them.
  const bool is_status = name.starts_with("vmpulse_vm_") || name.starts_with("vmpulse_exporter_");
  return is_status ? !filter.Excludes(name) : filter.Accepts(name);
}

}  // namespace vmpulse::config
