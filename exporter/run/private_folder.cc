#include "run/private_folder.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/stat.h>
#include <sys/statvfs.h>

#include <algorithm>
#include <cerrno>
#include <csignal>
#include <cstdlib>
#include <deque>
#include <map>
#include <set>
#include <system_error>
#include <utility>

#include "common/files.h"
#include "common/text.h"
#include "discovery/join.h"
#include "format/hsperfdata.h"
#include "format/layout.h"
#include "formats/hotspot/format.h"
#include "formats/read_error.h"
#include "formats/segment/format.h"
#include "model/snapshot/vm_list.h"

namespace vmpulse::run {
namespace {

namespace fs = std::filesystem;

constexpr uint64_t kLeastRoom = 64 << 10;

UniqueFd Open(const fs::path& path) {
  return UniqueFd(open(path.c_str(), O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_NOCTTY | O_CLOEXEC));
}

std::set<std::string> NamesIn(const fs::path& folder) {
  std::set<std::string> names;
  ListFolder(Open(folder).get(), [&names](const char* name) {
    if (*name != '.') names.insert(name);
    return true;
  });
  return names;
}

bool IsBeingWritten(const std::string& segment) {
  return SegmentFormat().CheckLiveness(Open(segment).get(), {}).liveness != Liveness::kDead;
}

bool IsRunning(const std::string& pid) {
  const int number = ParseNumber<int>(pid).value_or(0);
  return number > 0 && kill(number, 0) == 0;
}

// Where a running JVM has its file, and where a killed one has left it. The folder is named after
// the user, but a static program cannot look up a name that comes from a directory service.
fs::path UsualPerfData(const std::string& pid) {
  std::error_code ignored;
  for (const fs::directory_entry& entry : fs::directory_iterator("/tmp", ignored)) {
    const fs::path& folder = entry.path();
    struct stat status{};
    if (folder.filename().string().starts_with(hotspot::kFolderPrefix) &&
        lstat((folder / pid).c_str(), &status) == 0 && status.st_uid == geteuid()) {
      return folder / pid;
    }
  }
  return {};
}

VmFile& Read(std::deque<VmFile>& files, const FileFormat& format, const fs::path& path) {
  UniqueFd fd = Open(path);
  if (!fd) throw ReadError::FromErrno(errno);
  return files.emplace_back(format, std::move(fd), path, files.size());
}

bool IsOfJvm(const VmFile* file) { return file->identity().is_jvm; }

// Adds a process's hsperfdata file to the VM that it belongs to. `vms` has that process's segments.
// Returns false if one of them is the agent's, and no file can be matched with it.
bool AddPerfData(const fs::path& saved, std::deque<VmFile>& files, std::vector<FilesOfVm>& vms) {
  const auto is_jvm = [](const FilesOfVm& vm) { return std::ranges::any_of(vm, IsOfJvm); };
  const auto jvm = std::ranges::find_if(vms, is_jvm);
  if (jvm == vms.end()) {
    if (access(saved.c_str(), F_OK) == 0)
      vms.push_back({&Read(files, hotspot::PerfDataFormat(), saved)});
    return true;
  }
  const int64_t begin_ms = (*std::ranges::find_if(*jvm, IsOfJvm))->identity().jvm_begin_ms;
  for (const fs::path& path : {saved, UsualPerfData(saved.filename())}) {
    try {
      VmFile& file = Read(files, hotspot::PerfDataFormat(), path);
      // The agent does not know the start time of a JVM that runs with -XX:+PerfDisableSharedMem.
      if (file.identity().jvm_begin_ms != begin_ms && (begin_ms != 0 || path != saved)) continue;
      jvm->push_back(&file);
      return std::ranges::count_if(vms, is_jvm) == 1;  // containers may repeat a process id
    } catch (const ReadError&) {
      continue;
    }
  }
  return false;
}

}  // namespace

PrivateFolder::PrivateFolder() {
  // An exporter may be searching VMPULSE_DIR, and would report a folder there unless it is hidden.
  const char* chosen = std::getenv("VMPULSE_DIR");
  std::error_code error;
  const bool is_chosen = chosen != nullptr && fs::is_directory(chosen, error);
  const fs::path parent = is_chosen ? fs::absolute(chosen) : segment::kDefaultParent;
  std::string root = parent / fmt::format("{}{}XXXXXX", is_chosen ? "." : "", kFolderPrefix);
  if (mkdtemp(root.data()) != nullptr) {
    root_ = root;
    if (mkdir(segments().c_str(), S_IRWXU) == 0 && mkdir(perfdata().c_str(), S_IRWXU) == 0 &&
        mkdir((segments() / segment::kKeepMarker).c_str(), S_IRWXU) == 0) {
      return;
    }
  }
  const int cause = errno;
  fs::remove_all(root_, error);
  throw std::system_error(
      cause, std::generic_category(),
      fmt::format("cannot make a folder in {} (VMPULSE_DIR names another place)", parent.string()));
}

PrivateFolder::~PrivateFolder() {
  std::error_code ignored;
  fs::remove_all(root_, ignored);
}

report::VmSum PrivateFolder::Finish() {
  Collect(true);
  return std::move(sum_);
}

void PrivateFolder::Collect(bool is_last) {
  struct statvfs room{};
  if (statvfs(root_.c_str(), &room) == 0 && room.f_blocks > 0 &&
      room.f_bavail * room.f_frsize < kLeastRoom) {
    sum_.notes.insert(fmt::format("{} was full, so VMs may be missing. Set VMPULSE_DIR.",
                                  root_.parent_path().string()));
  }
  // A JVM writes its segment first, so listing in this order never finds hsperfdata without it.
  std::map<std::string, std::vector<std::string>> by_pid;
  for (const std::string& pid : NamesIn(perfdata())) by_pid[pid];
  for (const std::string& name : NamesIn(segments())) {
    by_pid[name.substr(0, name.find('-'))].push_back(segments() / name);
  }
  for (const auto& [pid, paths] : by_pid) {
    // A process that lives may yet load another copy of the library, or be saving its hsperfdata.
    if (!is_last && (IsRunning(pid) || std::ranges::any_of(paths, IsBeingWritten))) continue;
    Count(pid, paths);
    if (is_last) continue;
    for (const std::string& path : paths) unlink(path.c_str());
    unlink((perfdata() / pid).c_str());
  }
}

void PrivateFolder::Count(const std::string& pid, const std::vector<std::string>& segment_paths) {
  const auto note_loss = [this](const ReadError& error) {
    sum_.notes.insert(fmt::format("A VM's file is left out: {}.", error.what()));
  };
  std::deque<VmFile> files;
  std::vector<VmFile*> segment_files;
  WriterFinder finder;
  for (const std::string& path : segment_paths) {
    try {
      segment_files.push_back(&Read(files, SegmentFormat(), path));
      files.back().FindWriter(finder, std::nullopt, false);
    } catch (const ReadError& error) {
      note_loss(error);
    }
  }
  std::vector<FilesOfVm> vms = JoinByProcess(std::move(segment_files));
  try {
    if (!AddPerfData(perfdata() / pid, files, vms)) {
      sum_.notes.insert("A JVM left no hsperfdata, so HotSpot's own counters are without it.");
    }
  } catch (const ReadError& error) {
    note_loss(error);
  }

  for (const FilesOfVm& group : vms) {
    Vm vm = MakeVm(group);
    if (&group.front()->format() == &hotspot::PerfDataFormat()) vm.liveness = Liveness::kDead;
    if (vm.liveness != Liveness::kDead) {
      sum_.notes.insert(Describe(vm) + " is still running, so its counts are not final.");
    }
    sum_.Add(vm, {});
  }
}

}  // namespace vmpulse::run
