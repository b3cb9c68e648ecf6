#include "procfs/process.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/sysmacros.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <climits>

#include "common/files.h"
#include "common/text.h"
#include "common/unique_fd.h"

namespace vmpulse {
namespace {

constexpr size_t kMaxEntryBytes = size_t{64} << 20;  // the maps of a large JVM

thread_local uint64_t proc_error_count = 0;

void CountProcError() {
  if (errno != ENOENT && errno != ESRCH && errno != EACCES && errno != EPERM) ++proc_error_count;
}

// Returns the last word on the line that starts with `key`.
std::string_view LastWord(std::string_view status, std::string_view key) {
  const size_t start = status.find(key);
  if (start == std::string_view::npos) return {};
  status.remove_prefix(start + key.size());
  const auto words = Split(status.substr(0, status.find('\n')), " \t");
  return words.empty() ? std::string_view() : words.back();
}

}  // namespace

std::vector<Process> Process::All() {
  std::vector<Process> processes;
  const UniqueFd proc(open("/proc", kFolderFlags));
  const auto add = [&processes](const char* name) {
    if (const auto pid = ParseNumber<int>(name)) processes.emplace_back(*pid);
    return true;
  };
  if (!proc || !ListFolder(proc.get(), add)) CountProcError();
  return processes;
}

uint64_t Process::ErrorCount() { return proc_error_count; }

std::string Process::Path(std::string_view entry) const {
  return pid_ == 0 ? fmt::format("/proc/self/{}", entry) : fmt::format("/proc/{}/{}", pid_, entry);
}

std::optional<std::string> Process::Read(std::string_view entry) const {
  auto text = ReadFile(Path(entry), kMaxEntryBytes);
  if (!text) CountProcError();
  return text;
}

std::optional<Process::Stat> Process::ReadStat() const {
  const auto text = Read("stat");
  if (!text) return std::nullopt;
  // Numbered as in proc(5). Field 2 is the name, which may itself hold spaces and brackets.
  const auto fields = Split(std::string_view(*text).substr(text->rfind(')') + 1), " \n");
  const auto field = [&fields](size_t number) -> uint64_t {
    return number - 3 < fields.size() ? ParseNumber<uint64_t>(fields[number - 3]).value_or(0) : 0;
  };
  // A process whose main thread has ended shows as a zombie while its other threads run.
  const bool is_zombie = fields.empty() || fields[0] == "Z" || fields[0] == "X";
  // gVisor writes 0 for what it does not keep. On Linux, no program runs without a minor fault.
  const auto known_if = [&field](size_t witness, size_t number) {
    return field(witness) != 0 ? std::optional(field(number)) : std::nullopt;
  };
  return Stat{.has_ended = is_zombie && field(20) <= 1,
              .is_stopped = !is_zombie && (fields[0] == "T" || fields[0] == "t"),
              .major_faults = known_if(10, 12),
              .cpu_ticks = field(14) + field(15),
              .threads = field(20),
              .start_ticks = field(22),
              .has_memory = field(23) != 0,
              .environment_address = known_if(50, 50)};
}

std::optional<Process::Status> Process::ReadStatus() const {
  const std::string text = Read("status").value_or("");
  const auto number = [&text](std::string_view key) {
    return ParseNumber<uint32_t>(LastWord(text, key));
  };
  const auto uid = number("\nUid:");
  if (!uid) return std::nullopt;
  return Status{.inner_pid = number("\nNSpid:").value_or(pid_),
                .uid = *uid,
                .gid = number("\nGid:").value_or(0),
                .leader = static_cast<int>(number("\nTgid:").value_or(0)),
                .is_stopped = LastWord(text, "\nState:").find("stop") != std::string_view::npos,
                .caught_signals = ParseNumber<uint64_t>(LastWord(text, "\nSigCgt:"), 16)};
}

std::optional<std::vector<Process::Mapping>> Process::MappedFiles() const {
  const auto text = Read("maps");
  if (!text) return std::nullopt;
  std::vector<Mapping> files;
  for (const std::string_view line : Split(*text, "\n")) {
    const size_t slash = line.find('/');
    if (slash == std::string_view::npos) continue;
    const auto fields = Split(line.substr(0, slash), " :");  // range mode offset major minor inode
    if (fields.size() != 6) continue;
    const auto hex = [&fields](size_t i) {
      return ParseNumber<unsigned>(fields[i], 16).value_or(0);
    };
    files.push_back({makedev(hex(3), hex(4)), ParseNumber<ino_t>(fields[5]).value_or(0),
                     std::string(line.substr(slash))});
  }
  return files;
}

std::vector<std::string> Process::ThreadNames() const {
  std::vector<std::string> names;
  const UniqueFd tasks(open(Path("task").c_str(), kFolderFlags));
  ListFolder(tasks.get(), [&](const char* task) {
    names.emplace_back(Trim(Read(fmt::format("task/{}/comm", task)).value_or("")));
    return true;
  });
  return names;
}

std::string Process::Variable(std::string_view name) const {
  const std::string environment = Read("environ").value_or("");
  for (const std::string_view entry : Split(environment, {"\0", 1})) {
    if (entry.starts_with(name) && entry.substr(name.size()).starts_with('=')) {
      return std::string(entry.substr(name.size() + 1));
    }
  }
  return {};
}

std::string Process::Link(std::string_view entry) const {
  std::string target(PATH_MAX, '\0');
  const ssize_t size = readlink(Path(entry).c_str(), target.data(), target.size());
  if (size < 0) CountProcError();
  return target.substr(0, static_cast<size_t>(std::max<ssize_t>(size, 0)));
}

// The link reads "pid:[4026531836]". Following it would cost several times as much.
uint64_t Process::Namespace(std::string_view kind) const {
  const std::string link = Link(fmt::format("ns/{}", kind));
  const auto words = Split(link, "[]");
  return words.empty() ? 0 : ParseNumber<uint64_t>(words.back()).value_or(0);
}

Process::FileSystemView Process::FileSystem() const { return {Namespace("mnt"), Link("root")}; }

std::optional<Process::Stat> KnownProcess::ReadStat() const {
  const auto stat = process.ReadStat();
  if (!stat || (!stat->has_ended && stat->start_ticks == start_ticks)) return stat;
  errno = ESRCH;
  return std::nullopt;
}

}  // namespace vmpulse
