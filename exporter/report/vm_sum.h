// The sum of any number of VMs. It owns its numbers, so it outlasts the VMs' files.
#ifndef VMPULSE_REPORT_VM_SUM_H_
#define VMPULSE_REPORT_VM_SUM_H_

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "config/settings.h"
#include "model/labels.h"
#include "model/vm.h"

namespace vmpulse::report {

// One series, summed over the VMs. `real` and `counts` are as in Numbers.
struct SeriesSum {
  double real = 0;    // of a gauge or a maximum, the highest of the VMs' values
  double lowest = 0;  // of a gauge, the lowest. It differs from `real` if the VMs differ.
  std::vector<uint64_t> counts;  // one count, or one for each bucket
  std::optional<double> change;  // of a gauge in a difference, if it had one value at both ends
  double weight = 0;             // of an opcode or a pair, the sum of its shares in each VM

  // Returns the total of the counts, which Add keeps within 64 bits.
  [[nodiscard]] uint64_t Count() const;
  // Returns false if the sum is too large to hold.
  [[nodiscard]] bool Add(const SeriesSum& other, Type type);
};

struct FamilySum {
  // Adds these to `out_of_range`, and removes everything that is in there from `series`.
  void MarkOutOfRange(const std::set<Labels>& more);

  Type type;
  std::string help;
  std::vector<std::string> labels;
  std::vector<double> bounds;
  std::map<Labels, SeriesSum> series;
  // The series whose value is out of range in some VM. Any sum that includes one is unknown.
  std::set<Labels> out_of_range;
};

using FamilySums = std::map<std::string, FamilySum, std::less<>>;

// Adds up all the series. Returns nothing if there are none, or if they cannot be added up.
std::optional<SeriesSum> TotalOf(const FamilySum& family);

// Gives two families the same shape: the wider of their types, the labels of both, and only the
// bounds that both have. Returns false if their types have nothing in common.
[[nodiscard]] bool Align(FamilySum& a, FamilySum& b);

// What a command under `vmpulse run` took, with all its processes.
struct RunCost {
  double wall_seconds = 0;
  double cpu_seconds = 0;
  double peak_bytes = 0;
};

// What a report says about each VM that is in the sum.
struct VmSummary {
  std::string name;
  std::string pid;
  std::string container_id;
  std::string state;
  bool lacks_clean_exit;
  std::optional<uint32_t> run_vms;  // if it is a saved run, how many VMs were summed in that run
  std::string label;                // of a saved run
};

// A saved run counts as all the VMs in it.
size_t CountVms(const std::vector<VmSummary>& members);

struct VmSum {
  void Add(const Vm& vm, const config::Settings& settings);
  // Removes a family, keeps later VMs from adding it again, and adds a note that says why.
  void LeaveOut(const std::string& name, std::string_view cause);

  std::vector<VmSummary> members;
  FamilySums families;
  std::set<std::string> left_out;
  // The families that have no average, because some VM supplied only one of the two counters that
  // the average is the ratio of.
  std::set<std::string> unpaired;
  std::optional<RunCost> cost;  // if every member is a run that recorded it
  std::set<std::string> notes;  // they tell the reader what is missing or out of date
};

}  // namespace vmpulse::report

#endif  // VMPULSE_REPORT_VM_SUM_H_
