// What can be told about a JVM from outside, through /proc.
#ifndef VMPULSE_SOURCES_HOTSPOT_JVM_PROCESS_H_
#define VMPULSE_SOURCES_HOTSPOT_JVM_PROCESS_H_

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "sources/process.h"

namespace vmpulse::hotspot {

using Mappings = std::vector<Process::Mapping>;

// Each is null if there is none.
const Process::Mapping* FindMapping(const Mappings& files, std::string_view part_of_path);
const Process::Mapping* FindOwnPerfData(const Mappings& files, uint32_t inner_pid);

// From its arguments, its environment and the files of options that those name. They may hold
// secrets, and so are never handed out.
class JvmOptions {
 public:
  explicit JvmOptions(const Process& process);

  // Whether a switch such as "-XX:+UsePerfData" is the last word on its flag.
  [[nodiscard]] bool Has(std::string_view option) const;

 private:
  void Add(const Process& process, std::string_view text);

  std::vector<std::string> switches_;
  int files_ = 0;
};

}  // namespace vmpulse::hotspot

#endif  // VMPULSE_SOURCES_HOTSPOT_JVM_PROCESS_H_
