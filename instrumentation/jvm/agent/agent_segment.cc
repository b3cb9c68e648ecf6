#include "jvm/agent/agent_segment.h"

#include <unistd.h>

#include <bit>
#include <climits>
#include <cstdlib>
#include <cstring>

#include "common/files.h"
#include "common/text.h"
#include "format/hsperfdata.h"
#include "format/jvm_name.h"
#include "writer/identity.h"
#include "writer/writer.h"

namespace vmpulse::jvm {
namespace {

using segment::NameSource;
using segment::Writer;

// Returns the JVM's mapping of its hsperfdata file, or nothing if it has none. The file is found by
// the pid, because a tool such as jstat also maps the files of other JVMs.
std::string_view OwnPerfData() {
  const std::string maps = ReadFile("/proc/self/maps", SIZE_MAX).value_or("");
  const std::string marker = "/" + std::string(hotspot::kFolderPrefix);
  const std::string pid = std::to_string(getpid());
  for (std::string_view rest = maps; !rest.empty();) {
    std::string_view line = TakeUntil(rest, '\n');
    std::string_view name = After(After(line, marker), "/");
    if (TakeUntil(name, ' ') != pid) continue;
    std::string_view range = TakeUntil(line, ' ');
    const uint64_t begin = TakeNumber(range, 16).value_or(0);
    range.remove_prefix(1);
    return {std::bit_cast<const char*>(begin), TakeNumber(range, 16).value_or(begin) - begin};
  }
  return {};
}

// Returns where the JVM keeps its start time in hsperfdata, or null.
const int64_t* FindBeginTime() {
  const std::string_view data = OwnPerfData();
  const size_t name = data.find(std::string(hotspot::kBeginTimeCounter) + '\0');
  hotspot::EntryHeader entry{};
  if (name == std::string_view::npos || name < sizeof entry) return nullptr;
  memcpy(&entry, &data[name - sizeof entry], sizeof entry);
  const size_t value = name - sizeof entry + entry.data_offset;
  const bool fits = value % sizeof(int64_t) == 0 && value < data.size();
  return fits ? reinterpret_cast<const int64_t*>(&data[value]) : nullptr;
}

std::string NameOf(const Vm& vm) {
  const std::string command = vm.Property("sun.java.command");
  if (!command.empty()) {
    return std::string(segment::NameOfJvm(command, vm.Property("java.class.path"),
                                          !vm.Property(segment::kSourceOptionProperty).empty()));
  }
  std::string executable(PATH_MAX, '\0');
  const ssize_t size = readlink("/proc/self/exe", executable.data(), executable.size());
  executable.resize(size < 0 ? 0 : static_cast<size_t>(size));
  return std::string(segment::NameOfLauncher(executable));
}

segment::Header Identify(const Vm& vm, bool is_attached) {
  segment::Header header{};
  const int64_t* begin_ms = is_attached ? FindBeginTime() : nullptr;
  if (begin_ms != nullptr) {
    header.jvm_begin_ms = *begin_ms;
    header.start_time_ns = *begin_ms * 1'000'000;
  } else if (is_attached) {
    header.start_time_ns = segment::ProcessStartNs();
  }
  // An exporter that is serving this JVM already may not be able to see its VMPULSE_NAME, and
  // attaching must not rename it.
  segment::ChooseName(nullptr, header);
  if (header.name_source != NameSource::kEnvironment || begin_ms != nullptr) {
    header.name = {};
    NameOf(vm).copy(header.name.data(), header.name.size() - 1);
    // Nor may that exporter be able to see the name of a native launcher.
    const bool may_rename = begin_ms != nullptr && vm.Property("sun.java.command").empty();
    header.name_source = may_rename ? NameSource::kProgram : NameSource::kMainClass;
  }
  return header;
}

// A program with file capabilities or a set-user-id bit must not trust its environment.
void ReportIgnoredVariables(bool has_folder, Messages& messages) {
  for (const std::string name : {"VMPULSE_DIR", "VMPULSE_NAME", "VMPULSE_MAX_BYTES"}) {
    const bool is_folder = name == "VMPULSE_DIR";
    if (getenv(name.c_str()) == nullptr || secure_getenv(name.c_str()) != nullptr) continue;
    if (is_folder && has_folder) continue;
    messages.AddError(is_folder ? Reason::kFolder : Reason::kBadOption,
                      name + " is ignored, because the JVM's program has file capabilities or is " +
                          "set-user-id" + (is_folder ? ". Give the folder with dir=" : ""));
  }
}

}  // namespace

void AgentSegment::PrepareLibrary() { Writer::Instance().ServeAgent(); }

bool AgentSegment::Open(const Vm& vm, const std::string& chosen_folder, bool is_attached,
                        Messages& messages) {
  if (is_open()) return true;
  const segment::Header identity = Identify(vm, is_attached);
  ReportIgnoredVariables(!chosen_folder.empty(), messages);
  const char* variable = secure_getenv("VMPULSE_DIR");
  const std::string folder =
      chosen_folder.empty() && variable != nullptr ? variable : chosen_folder;
  const int error = Writer::Instance().InitAgent(folder.c_str(), identity);
  if (error == 0) {
    folder_ = folder;
    return true;
  }

  if (!folder.empty()) Writer::Instance().InitAgent(nullptr, identity);
  const std::string outcome = is_open()
                                  ? std::string("the metrics are in ") + vmpulse_segment_path()
                                  : "the agent is idle. Give it a folder with dir=";
  messages.AddError(Reason::kFolder, "cannot write in " + (folder.empty() ? "/dev/shm" : folder) +
                                         " (" + ErrorText(error) + "), so " + outcome);
  return is_open();
}

std::optional<std::string> AgentSegment::ReplaceIfDeleted() const {
  const int error = Writer::Instance().ReplaceDeletedFile(folder_.c_str());
  if (error == 0) return std::nullopt;
  return std::string(vmpulse_segment_path()) + " was deleted, and cannot be created again (" +
         ErrorText(error) + ")";
}

bool AgentSegment::RecordJoinKey() {
  if (has_join_key_) return true;
  if (begin_ms_ == nullptr) begin_ms_ = FindBeginTime();
  if (begin_ms_ == nullptr) return has_join_key_ = true;
  const int64_t begin_ms = __atomic_load_n(begin_ms_, __ATOMIC_RELAXED);
  Writer::Instance().SetJvmBeginMs(begin_ms);
  return has_join_key_ = begin_ms != 0;
}

}  // namespace vmpulse::jvm
