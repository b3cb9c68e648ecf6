// Which VMs a person means by names, process ids and files.
#ifndef VMPULSE_REPORT_VM_SELECTOR_H_
#define VMPULSE_REPORT_VM_SELECTOR_H_

#include <optional>
#include <set>
#include <string>
#include <vector>

#include "config/settings.h"
#include "discovery/inventory.h"
#include "discovery/named_files.h"
#include "model/vm.h"
#include "report/file_index.h"

namespace vmpulse::report {

// The VMs of one report. They borrow from the VmSelector, until it is refreshed.
struct VmGroup {
  std::vector<Vm> vms;
  std::set<std::string> names;  // the names that were asked for, which a new VM may have too
  std::set<std::string> notes;
};

// Throws std::runtime_error for an argument that names nothing, or a file that cannot be read,
// because a sum without it would be wrong.
class VmSelector {
 public:
  VmSelector(const std::vector<std::string>& arguments, config::Settings settings);

  // Returns one group for all the arguments or, if there are none, one for each name that is found.
  [[nodiscard]] std::vector<VmGroup> Groups() const;

  // Returns the VMs that these are copies of, or else the VMs that have their names. It is for a
  // selector that has no arguments.
  [[nodiscard]] VmGroup Counterparts(const std::vector<Vm>& copies) const;

  // Reads everything again, and returns each VM that is known now.
  std::vector<Vm> Refresh();

  [[nodiscard]] std::string NameOf(const Vm& vm) const { return settings_.vms.Rename(vm.name); }

 private:
  void Search();
  void Add(const std::string& argument, VmGroup& group) const;
  [[noreturn]] void FailToFind(const std::string& what) const;

  config::Settings settings_;
  std::set<std::string> notes_;
  std::vector<std::string> vm_arguments_;
  std::optional<NamedFiles> files_;
  std::optional<Inventory> inventory_;
  std::vector<Vm> found_;
  size_t unreadable_ = 0;
};

// Removes each argument that names an earlier copy of another argument's file, and adds a note on
// it.
std::vector<std::string> WithoutEarlierCopies(std::vector<std::string> arguments,
                                              std::set<std::string>& notes);

// Throws std::runtime_error unless all could be read.
void RequireReadable(const NamedFiles& files);

}  // namespace vmpulse::report

#endif  // VMPULSE_REPORT_VM_SELECTOR_H_
