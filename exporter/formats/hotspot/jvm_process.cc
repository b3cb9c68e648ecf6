#include "formats/hotspot/jvm_process.h"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <bit>

#include "common/files.h"
#include "common/text.h"
#include "formats/hotspot/perf_counters.h"
#include "procfs/process_root.h"

namespace vmpulse::hotspot {
namespace {

constexpr std::string_view kPrefix = "-XX:";
constexpr std::string_view kSeparators(" \t\r\n\0\"'", 7);
constexpr std::array<std::string_view, 2> kFileOptions = {"@", "-XX:VMOptionsFile="};
constexpr std::string_view kFlagsFileOption = "-XX:Flags=";
constexpr std::string_view kAltTempDirOption = "-XX:AltTempDir=";
constexpr size_t kMaxOptionFileBytes = size_t{1} << 20;
constexpr int kMaxFiles = 16;

// By their numbers in <linux/capability.h>.
constexpr std::string_view kCapabilityNames =
    "chown dac_override dac_read_search fowner fsetid kill setgid setuid setpcap linux_immutable "
    "net_bind_service net_broadcast net_admin net_raw ipc_lock ipc_owner sys_module sys_rawio "
    "sys_chroot sys_ptrace sys_pacct sys_admin sys_boot sys_nice sys_resource sys_time "
    "sys_tty_config mknod lease audit_write audit_control setfcap mac_override mac_admin syslog "
    "wake_alarm block_suspend audit_read perfmon bpf checkpoint_restore";

uint64_t PermittedCapabilities(const Process& process) {
  const std::string status = process.Read("status").value_or("");
  std::string_view mask = Trim(After(status, "\nCapPrm:"));
  return TakeNumber(mask, 16).value_or(0);
}

std::string DescribeCapabilities(uint64_t mask) {
  const std::vector<std::string_view> names = Split(kCapabilityNames, " ");
  const auto first = static_cast<size_t>(std::countr_zero(mask));
  const int others = std::popcount(mask) - 1;
  return fmt::format("the capability cap_{}{}",
                     first < names.size() ? std::string(names[first]) : std::to_string(first),
                     others > 0 ? fmt::format(" and {} more", others) : "");
}

}  // namespace

const Process::Mapping* FindMapping(const Mappings& files, std::string_view part_of_path) {
  const auto found = std::ranges::find_if(files, [part_of_path](const Process::Mapping& file) {
    return file.path.find(part_of_path) != std::string::npos;
  });
  return found == files.end() ? nullptr : &*found;
}

// A tool such as jstat also maps the files of the JVMs that it watches.
const Process::Mapping* FindOwnPerfData(const Mappings& files, uint32_t inner_pid) {
  const auto found = std::ranges::find_if(files, [inner_pid](const Process::Mapping& file) {
    const std::string_view name = BaseName(file.path);
    return file.path.find(kFolderPrefix) != std::string::npos &&
           ParseNumber<uint32_t>(name.substr(0, name.find(' '))) == inner_pid;
  });
  return found == files.end() ? nullptr : &*found;
}

std::optional<std::string> WhyHiddenFromItsUser(const Process& process,
                                                const Process::Status& status) {
  const bool is_its_user = geteuid() == status.uid && getegid() == status.gid;
  if (!is_its_user && status.uid == 0) return std::nullopt;
  const uint64_t capabilities =
      PermittedCapabilities(process) & ~(is_its_user ? PermittedCapabilities(Process::Self()) : 0);
  if (capabilities != 0) {
    return fmt::format("has {}, so /proc hides it even from its own user",
                       DescribeCapabilities(capabilities));
  }
  if (!is_its_user) return std::nullopt;
  return "is hidden in /proc even from its own user, as happens after a process changes its user, "
         "or "
         "under a security module";
}

// In the order in which the JVM reads them.
JvmOptions::JvmOptions(const Process& process) {
  for (const std::string& text :
       {process.Variable("JAVA_TOOL_OPTIONS"), process.Variable("JDK_JAVA_OPTIONS"),
        process.Read("cmdline").value_or(""), process.Variable("_JAVA_OPTIONS")}) {
    Add(process, text);
  }
}

void JvmOptions::Add(const Process& process, std::string_view text, std::string_view prefix) {
  for (const std::string_view piece : Split(text, kSeparators)) {
    const std::string word = fmt::format("{}{}", prefix, piece);
    if (word.starts_with("-XX:+") || word.starts_with("-XX:-")) {
      // Every other source of options overrides the file of -XX:Flags.
      switches_.insert(prefix.empty() ? switches_.end() : switches_.begin(), word);
    }
    if (word.starts_with(kAltTempDirOption)) alt_temp_dir_ = word.substr(kAltTempDirOption.size());
    if (word.starts_with(kFlagsFileOption)) {
      AddFile(process, word.substr(kFlagsFileOption.size()), kPrefix);
    }
    for (const std::string_view option : kFileOptions) {
      if (word.starts_with(option)) AddFile(process, word.substr(option.size()), {});
    }
  }
}

void JvmOptions::AddFile(const Process& process, std::string_view name, std::string_view prefix) {
  const std::string folder = name.starts_with('/') ? "" : process.Link("cwd") + "/";
  const auto file = ++files_ > kMaxFiles
                        ? std::nullopt
                        : ReadFrom(OpenFileInRoot(process, folder + std::string(name)).get(),
                                   kMaxOptionFileBytes);
  if (!file) {
    is_complete_ = false;
    return;
  }
  for (const std::string_view line : Split(*file, "\n")) {
    Add(process, line.substr(0, line.find('#')), prefix);
  }
}

bool JvmOptions::Has(std::string_view option) const {
  const std::string_view flag = option.substr(kPrefix.size() + 1);
  const auto last = std::find_if(
      switches_.rbegin(), switches_.rend(),
      [flag](std::string_view word) { return word.substr(kPrefix.size() + 1) == flag; });
  return last != switches_.rend() && *last == option;
}

}  // namespace vmpulse::hotspot
