// Recognises a VM's file that has been seen before: under another name, as a copy, or later on.
#ifndef VMPULSE_REPORT_FILE_INDEX_H_
#define VMPULSE_REPORT_FILE_INDEX_H_

#include <algorithm>
#include <cstdint>
#include <map>
#include <string>
#include <utility>

#include "model/vm.h"

namespace vmpulse::report {

class FileIndex {
 public:
  void Add(const Vm& vm) {
    for (const Vm::Part& part : vm.parts) {
      parts_.emplace(std::pair(part.source, part.instance), std::pair(vm.pid, part.metrics));
    }
  }

  // Returns the metrics that were added for the same file, or null. The process ids must agree too,
  // because an hsperfdata file's instance is only a time. A renamed copy of one has no process id.
  [[nodiscard]] const MetricSet* Find(const Vm& vm, const Vm::Part& part) const {
    const auto [first, end] = parts_.equal_range({part.source, part.instance});
    const auto found = std::find_if(first, end, [&vm](const auto& entry) {
      const std::string& pid = entry.second.first;
      return pid == vm.pid || pid == "unknown" || vm.pid == "unknown";
    });
    return found == end ? nullptr : found->second.second;
  }

  [[nodiscard]] bool Has(const Vm& vm) const {
    return std::ranges::any_of(vm.parts,
                               [&](const Vm::Part& part) { return Find(vm, part) != nullptr; });
  }

 private:
  std::multimap<std::pair<const Source*, uint64_t>, std::pair<std::string, const MetricSet*>>
      parts_;
};

}  // namespace vmpulse::report

#endif  // VMPULSE_REPORT_FILE_INDEX_H_
