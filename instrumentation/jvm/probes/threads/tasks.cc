#include "jvm/probes/threads/tasks.h"

#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <ctime>
#include <string_view>

#include "common/files.h"
#include "common/text.h"
#include "common/unique_fd.h"

namespace vmpulse::jvm {
namespace {

constexpr const char* kTaskFolder = "/proc/self/task";
constexpr size_t kTaskNameBytes = 15;

// HotSpot's threads that JVMTI hides, and whose names or numbers the kernel cuts off.
constexpr auto kLongTaskNames = std::to_array<std::string_view>({
    "C1 CompilerThread*",
    "C2 CompilerThread*",
    "JVMCI CompilerThread*",
    "JVMCI-native CompilerThread*",
    "VM Periodic Task Thread",
    "Monitor Deflation Thread",
    "G1 Young RemSet Sampling",
    "StringDedupThread",
    "Shenandoah GC Threads#*",
    "Shenandoah Control Thread",
    "Shenandoah Uncommit Thread",
    "JFR Recorder Thread",
    "JFR Sampler Thread",
    "Native Heap Trimmer",
});

// Older JDKs keep the start of a long name. Newer ones keep both ends, as in "C2 Comp..hread0".
bool IsShortFor(std::string_view full, std::string_view name) {
  const size_t gap = name.find("..");
  if (gap == std::string_view::npos) return full.starts_with(name);
  const bool is_numbered = name.back() >= '0' && name.back() <= '9';
  return full.starts_with(name.substr(0, gap)) &&
         full.ends_with(is_numbered ? "*" : name.substr(gap + 2));
}

std::optional<Clock::duration> ReadCpuClock(clockid_t clock) {
  timespec time{};
  if (clock_gettime(clock, &time) != 0) return std::nullopt;
  return std::chrono::seconds(time.tv_sec) + std::chrono::nanoseconds(time.tv_nsec);
}

}  // namespace

// glibc has a function for this only from 2.30 on.
pid_t Task::OwnId() { return static_cast<pid_t>(syscall(SYS_gettid)); }

std::vector<pid_t> Task::AllIds() {
  std::vector<pid_t> ids;
  const UniqueFd folder(open(kTaskFolder, kFolderFlags));
  ListFolder(folder.get(), [&ids](const char* name) {
    if (const auto id = ParseNumber<pid_t>(name)) ids.push_back(*id);
    return true;
  });
  return ids;
}

// A folder has two links, and one for each folder in it.
std::optional<size_t> Task::Count() {
  struct stat status{};
  if (stat(kTaskFolder, &status) != 0 || status.st_nlink <= 2) return std::nullopt;
  return status.st_nlink - 2;
}

Clock::duration Task::CpuTimeOfAll() {
  return ReadCpuClock(CLOCK_PROCESS_CPUTIME_ID).value_or(Clock::duration());
}

// This is the clock that pthread_getcpuclockid gives. That function would crash for a thread that
// has just ended, whereas the kernel refuses any id that is not of this process.
std::optional<Clock::duration> Task::CpuTime() const {
  constexpr unsigned kSchedulerClockOfThread = 6;
  return ReadCpuClock(
      static_cast<clockid_t>(~static_cast<unsigned>(id_) << 3 | kSchedulerClockOfThread));
}

// The file has the time on a core, that in a run queue, and the number of turns. A kernel that does
// not keep them gives zeros.
std::optional<Clock::duration> Task::TimeInRunQueue() const {
  const std::string text = Read("schedstat");
  const auto fields = Split(text, " \n");
  if (fields.size() < 3 || fields[2] == "0") return std::nullopt;
  return std::chrono::nanoseconds(ParseNumber<int64_t>(fields[1]).value_or(0));
}

bool Task::IsRunnable() const {
  const std::string text = Read("stat");
  return std::string_view(text).substr(text.rfind(')') + 1).starts_with(" R");
}

std::optional<std::string> Task::Name() const {
  std::string name = Read("comm");
  if (name.empty()) return std::nullopt;
  name.pop_back();  // It is a newline.
  if (name.size() < kTaskNameBytes) return name;
  const auto fits = [&name](std::string_view full) { return IsShortFor(full, name); };
  if (std::ranges::count_if(kLongTaskNames, fits) == 1)
    return std::string(*std::ranges::find_if(kLongTaskNames, fits));
  // The cut may have split a character.
  while (!name.empty() && (name.back() & 0x80) != 0) name.pop_back();
  return name;
}

std::string Task::Read(const char* entry) const {
  return ReadFile(std::string(kTaskFolder) + "/" + std::to_string(id_) + "/" + entry, 256)
      .value_or("");
}

}  // namespace vmpulse::jvm
