// What can be told about a JVM from outside, through /proc.
#ifndef VMPULSE_FORMATS_HOTSPOT_JVM_PROCESS_H_
#define VMPULSE_FORMATS_HOTSPOT_JVM_PROCESS_H_

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "procfs/process.h"

namespace vmpulse::hotspot {

using Mappings = std::vector<Process::Mapping>;

// Each returns null if there is no such mapping.
const Process::Mapping* FindMapping(const Mappings& files, std::string_view part_of_path);
const Process::Mapping* FindOwnPerfData(const Mappings& files, uint32_t inner_pid);

// For a process whose mappings cannot be read: if running as its user and group would not help,
// returns the cause, as the rest of a sentence that starts with "it".
std::optional<std::string> WhyHiddenFromItsUser(const Process& process,
                                                const Process::Status& status);

// The JVM's options, from its arguments, its environment and the option files that those name. They
// may hold secrets, so callers can only ask about single options.
class JvmOptions {
 public:
  explicit JvmOptions(const Process& process);

  // Whether a switch such as "-XX:+UsePerfData" is given, and no later option reverses it.
  [[nodiscard]] bool Has(std::string_view option) const;

  // The value of -XX:AltTempDir up to its first space, if that option is given. From JDK 28, the
  // JVM uses that folder in place of /tmp.
  [[nodiscard]] const std::optional<std::string>& alt_temp_dir() const { return alt_temp_dir_; }

  // False if an option file could not be read.
  [[nodiscard]] bool is_complete() const { return is_complete_; }

 private:
  // In the file of -XX:Flags, options are written without "-XX:". That is then the `prefix`.
  void Add(const Process& process, std::string_view text, std::string_view prefix = {});
  void AddFile(const Process& process, std::string_view name, std::string_view prefix);

  std::vector<std::string> switches_;
  std::optional<std::string> alt_temp_dir_;
  bool is_complete_ = true;
  int files_ = 0;
};

}  // namespace vmpulse::hotspot

#endif  // VMPULSE_FORMATS_HOTSPOT_JVM_PROCESS_H_
