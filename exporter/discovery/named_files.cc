#include "discovery/named_files.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/stat.h>

#include <cerrno>
#include <map>
#include <utility>

#include "common/files.h"
#include "discovery/formats.h"
#include "discovery/join.h"

namespace vmpulse {
namespace {

// A file that is shorter than the magic gets the first format that fits, whose reader refuses it.
const FileFormat& FormatThatStartsWith(std::string_view start) {
  std::vector<std::string_view> known;
  for (const FormatRow& row : kFormats) {
    const std::string_view magic = row.format().properties().magic;
    if (start.starts_with(magic) || magic.starts_with(start)) return row.format();
    known.push_back(row.format().properties().one_file);
  }
  throw ReadError(ErrorKind::kForeign, fmt::format("it is neither {}", fmt::join(known, " nor ")));
}

}  // namespace

NamedFiles::NamedFiles(const std::vector<std::string>& paths) {
  WriterFinder finder;
  for (const std::string& path : paths) {
    try {
      Add(path, finder);
    } catch (const ReadError& error) {
      errors_.push_back({nullptr, path, error});
    }
  }
  Assemble();
}

void NamedFiles::Refresh() {
  for (VmFile& file : files_) {
    try {
      file.Update();
      file.UpdateProcessMetrics();
    } catch (const ReadError& error) {
      errors_.push_back({file.format().source(), file.path(), error});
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
  if (stat(path.c_str(), &status) != 0) throw ReadError::FromErrno(errno);
  if (!S_ISREG(status.st_mode)) throw ReadError(ErrorKind::kNotAFile, "it is not a regular file");
  UniqueFd fd(open(path.c_str(), O_RDONLY | O_NONBLOCK | O_NOCTTY | O_CLOEXEC));
  const auto start = fd ? ReadFrom(fd.get(), FileFormat::kMaxMagicBytes) : std::nullopt;
  if (!start) throw ReadError::FromErrno(errno);

  VmFile& file =
      files_.emplace_back(FormatThatStartsWith(*start), std::move(fd), path, files_.size());
  file.FindWriter(finder, std::nullopt, false);
  file.UpdateProcessMetrics();
}

}  // namespace vmpulse
