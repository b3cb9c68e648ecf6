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
  // These say whether the rest can be trusted, so they go only when excluded by name.
  const bool is_status = name.starts_with("vmpulse_vm_") || name.starts_with("vmpulse_exporter_");
  return is_status ? !filter.Excludes(name) : filter.Accepts(name);
}

}  // namespace vmpulse::config
