// Each kind of VM, called a runtime here, has its own opcodes. In a sum, every series of opcodes
// has a label for its runtime, so that different ones are never added up or ranked together.
#ifndef VMPULSE_REPORT_OPCODES_H_
#define VMPULSE_REPORT_OPCODES_H_

#include <set>
#include <string>
#include <string_view>

#include "report/vm_sum.h"

namespace vmpulse::report {

inline constexpr const char* kRuntimeLabel = "runtime";

bool IsOfOpcodes(std::string_view family);

// Adds the label to one VM's families, and gives each series its share of its family as its weight.
// `name` is the runtime if the VM does not say which it is.
void LabelOpcodes(FamilySums& families, const Vm& vm, const std::string& name);

std::set<std::string> RuntimesOf(const VmSum& sum);

// Whether the VMs say which runtime they are. Otherwise it is only guessed from their names.
bool StatesRuntime(const VmSum& sum);

// Returns only the families of opcodes, with only that runtime's series and without the label.
VmSum OpcodesOf(const VmSum& sum, const std::string& runtime);

}  // namespace vmpulse::report

#endif  // VMPULSE_REPORT_OPCODES_H_
