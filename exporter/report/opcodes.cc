#include "report/opcodes.h"

#include <algorithm>
#include <map>
#include <utility>

#include "format/catalog.h"
#include "format/vocabulary.h"
#include "report/tables.h"

namespace vmpulse::report {
namespace {

constexpr const char* kJvm = "jvm";

// Returns a label of a series that one of the VM's info families has, or an empty string.
std::string InfoOf(const Vm& vm, const vmpulse_family_spec& spec, const std::string& label) {
  for (const Vm::Part& part : vm.parts) {
    for (const MetricFamily& family : part.metrics->families) {
      if (family.name() != spec.name) continue;
      for (const Series& series : family.series()) {
        if (HasNumbers(part.metrics->ValueOf(family, series)))
          return family.LabelsOf(series).ToMap()[label];
      }
    }
  }
  return {};
}

std::string RuntimeOf(const Vm& vm, const std::string& name) {
  for (const std::string& said : {InfoOf(vm, vocabulary::vmpulse_run_runtime_info, kRuntimeLabel),
                                  InfoOf(vm, catalog::vmpulse_runtime_info, "name")}) {
    if (!said.empty()) return said;
  }
  return InfoOf(vm, vocabulary::vmpulse_agent_info, "version").empty() ? name : kJvm;
}

}  // namespace

bool IsOfOpcodes(std::string_view family) {
  return family == catalog::vmpulse_opcode_executions_total.name ||
         family == catalog::vmpulse_opcode_pairs_total.name ||
         family == catalog::vmpulse_opcode_adjacent_pairs_total.name;
}

// A saved run of several runtimes already has the label.
void LabelOpcodes(FamilySums& families, const Vm& vm, const std::string& name) {
  const std::string runtime = RuntimeOf(vm, name);
  for (auto& [family_name, family] : families) {
    if (!IsOfOpcodes(family_name)) continue;
    if (std::ranges::count(family.labels, kRuntimeLabel) == 0)
      family.labels.emplace_back(kRuntimeLabel);
    std::map<std::string, double> totals;
    for (auto& [unlabelled, value] : std::exchange(family.series, {})) {
      Labels labels = unlabelled;
      totals[labels.try_emplace(kRuntimeLabel, runtime).first->second] += RealOf(NumberOf(value));
      family.series.emplace(std::move(labels), std::move(value));
    }
    for (auto& [labels, value] : family.series) {
      const double total = totals[labels.at(kRuntimeLabel)];
      value.weight = total > 0 ? RealOf(NumberOf(value)) / total : 0;
    }
  }
}

std::set<std::string> RuntimesOf(const VmSum& sum) {
  std::set<std::string> runtimes;
  for (const auto& [name, family] : sum.families) {
    if (!IsOfOpcodes(name)) continue;
    for (const auto& [labels, value] : family.series) runtimes.insert(labels.at(kRuntimeLabel));
  }
  return runtimes;
}

bool StatesRuntime(const VmSum& sum) {
  const auto info = sum.families.find(catalog::vmpulse_runtime_info.name);
  return (info != sum.families.end() && !info->second.series.empty()) ||
         RuntimesOf(sum).contains(kJvm);
}

VmSum OpcodesOf(const VmSum& sum, const std::string& runtime) {
  VmSum part{.unpaired = sum.unpaired};
  for (const auto& [name, family] : sum.families) {
    if (!IsOfOpcodes(name)) continue;
    FamilySum& copy = part.families[name] = {family.type,   family.help, family.labels,
                                             family.bounds, {},          family.out_of_range};
    std::erase(copy.labels, kRuntimeLabel);
    for (const auto& [labels, value] : family.series) {
      if (labels.at(kRuntimeLabel) != runtime) continue;
      Labels rest = labels;
      rest.erase(kRuntimeLabel);
      copy.series.emplace(std::move(rest), value);
    }
  }
  return part;
}

}  // namespace vmpulse::report
