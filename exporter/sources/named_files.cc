#include "sources/named_files.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/stat.h>

#include <cerrno>
#include <map>
#include <utility>

#include "common/files.h"
#include "sources/hotspot/perf_counters.h"
#include "sources/join.h"

namespace vmpulse {

NamedFiles::NamedFiles(const std::vector<std::string>& paths) {
  WriterFinder finder;
  for (const std::string& path : paths) {
    try {
      Add(path, finder);
    } catch (const Unreadable& error) {
      problems_.push_back({Source::kSegment, path, error});
    }
  }
  Assemble();
}

void NamedFiles::Refresh() {
  for (VmFile& file : files_) {
    try {
      file.Update();
      file.UpdateProcessMetrics();
    } catch (const Unreadable& error) {
      problems_.push_back({file.source(), file.path(), error});
      file.Abandon();
    }
  }
  Assemble();
}

void NamedFiles::Assemble() {
  vms_.clear();
  std::vector<VmFile*> files;
  for (VmFile& file : files_) {
    if (!file.is_abandoned()) files.push_back(&file);
  }
  std::map<std::pair<std::string, std::string>, int> uses;
  for (const FilesOfVm& group : JoinByProcess(std::move(files))) {
    const Vm& vm = vms_.emplace_back(MakeVm(group));
    ++uses[{vm.name, vm.pid}];
  }
  for (Vm& vm : vms_) {
    if (uses[{vm.name, vm.pid}] > 1) vm.name = fmt::format("{} ({})", vm.name, vm.files.front());
  }
}

void NamedFiles::Add(const std::string& path, WriterFinder& finder) {
  struct stat status{};
  if (stat(path.c_str(), &status) != 0) throw Unreadable::FromErrno(errno);
  if (!S_ISREG(status.st_mode)) throw Unreadable(Fault::kNotAFile, "it is not a regular file");
  UniqueFd fd(open(path.c_str(), O_RDONLY | O_NONBLOCK | O_NOCTTY | O_CLOEXEC));
  const auto start = fd ? ReadFrom(fd.get(), hotspot::kMagic.size()) : std::nullopt;
  if (!start) throw Unreadable::FromErrno(errno);

  const bool is_segment = std::string_view(segment::kMagic.data()).starts_with(*start);
  if (!is_segment && !hotspot::kMagic.starts_with(*start)) {
    throw Unreadable(Fault::kForeign, "it is neither a vmpulse segment nor an hsperfdata file");
  }
  VmFile& file = files_.emplace_back(is_segment ? Source::kSegment : Source::kPerfData,
                                     std::move(fd), path, files_.size());
  file.FindWriter(finder, std::nullopt, false);
  file.UpdateProcessMetrics();
}

}  // namespace vmpulse
