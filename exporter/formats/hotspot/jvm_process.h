// What can be told about a JVM from outside, through /proc.
#ifndef VMPULSE_FORMATS_HOTSPOT_JVM_PROCESS_H_
#define VMPULSE_FORMATS_HOTSPOT_JVM_PROCESS_H_

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "procfs/process.h"

namespace vmpulse::hotspot {

using Mappings = std::vector<Process::Mapping>;

// Each returns null if there is no such mapping.
const Process::Mapping* FindMapping(const Mappings& files, std::string_view part_of_path);
const Process::Mapping* FindOwnPerfData(const Mappings& files, uint32_t inner_pid);

// The JVM's options, from its arguments, its environment and the option files that those name. They
// may hold secrets, so callers can only ask about one switch.
class JvmOptions {
 public:
  explicit JvmOptions(const Process& process);

  // Whether a switch such as "-XX:+UsePerfData" is given, and no later option reverses it.
  [[nodiscard]] bool Has(std::string_view option) const;

 private:
  void Add(const Process& process, std::string_view text);

  std::vector<std::string> switches_;
  int files_ = 0;
};

}  // namespace vmpulse::hotspot

#endif  // VMPULSE_FORMATS_HOTSPOT_JVM_PROCESS_H_
