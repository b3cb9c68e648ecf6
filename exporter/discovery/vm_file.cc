#include "discovery/vm_file.h"

#include <algorithm>
#include <cerrno>
#include <new>
#include <utility>

#include "common/files.h"
#include "discovery/containers.h"
#include "formats/process_metrics.h"
#include "formats/read_error.h"

namespace vmpulse {
namespace {

constexpr size_t kMaxNameBytes = sizeof(segment::Header::name) - 1;

// Estimates how long ago a VM died that the exporter never saw alive. If the file does not tell,
// the answer is "just now", because it is better to show an old crash than to hide a new one.
std::chrono::duration<double> TimeSinceDeath(const Identity& identity, const struct stat& file) {
  if (identity.end_time <= 0) return {};
  const std::chrono::duration<double> now = std::chrono::system_clock::now().time_since_epoch();
  const double changed =
      static_cast<double>(file.st_mtim.tv_sec) + static_cast<double>(file.st_mtim.tv_nsec) / 1e9;
  const double elapsed = now.count() - std::max(identity.end_time, changed);
  return std::chrono::duration<double>(std::clamp(elapsed, 0.0, 1e9));
}

}  // namespace

VmFile::VmFile(const FileFormat& format, UniqueFd fd, std::string path, uint64_t discovery_order,
               size_t budget_bytes)
    : format_(format),
      fd_(std::move(fd)),
      path_(std::move(path)),
      discovery_order_(discovery_order),
      reader_(format.NewReader(BaseName(path_), budget_bytes)) {
  if (fstat(fd_.get(), &status_) != 0) throw ReadError::FromErrno(errno);
  Read();
  SetName(reader_->identity().name, reader_->identity().name_source);
}

void VmFile::FindWriter(WriterFinder& finder, const std::optional<Process>& container,
                        bool name_container) {
  if (check_.liveness != Liveness::kDead) writer_ = finder.Find(identity_, status_);
  if (writer_) {
    const auto name = format_.NameFromProcess(writer_->process, identity_);
    if (name) SetName(name->text, name->source);
  }
  if (name_container && (writer_ || container)) {
    container_id_ = ContainerIdOf(writer_ ? writer_->process : *container);
  }

  // If the exporter can see into the container, it can see all its processes. So a file without a
  // writer there is a dead VM's.
  if (check_.liveness == Liveness::kUnknown && (writer_ || container)) {
    check_ = {writer_ ? Liveness::kAlive : Liveness::kDead, {}};
  }
  if (check_.liveness == Liveness::kDead) {
    Close(false);
  } else {
    reader_->WatchForExit(fd_.get());
  }
}

void VmFile::Update() {
  if (!is_open()) return;
  Read();
  if (check_.liveness == Liveness::kDead) Close(true);
}

// Liveness is checked first, so that the values of a VM that is found dead are its final ones.
void VmFile::Read() {
  check_ = format_.CheckLiveness(fd_.get(), writer_);
  try {
    FileView file(fd_.get(), format_.properties().max_file_bytes);
    reader_->Read(file);
  } catch (const std::bad_alloc&) {
    reader_.reset();
    throw ReadError::FromErrno(ENOMEM);
  }
  const Identity earlier = std::exchange(identity_, reader_->identity());
  SetName(earlier.name, earlier.name_source);
}

void VmFile::SetName(const std::string& name, segment::NameSource source) {
  identity_.name = name.substr(0, kMaxNameBytes);
  identity_.name_source = source;
}

void VmFile::Close(bool was_seen_alive) {
  was_found_dead_ = !was_seen_alive;
  died_at_ = Clock::now();
  if (!was_seen_alive) {
    died_at_ -= std::chrono::duration_cast<Clock::duration>(TimeSinceDeath(identity_, status_));
  }
  clean_exit_ = reader_->ExitedCleanly(fd_.get(), path_);
  fd_ = {};
}

void VmFile::UpdateProcessMetrics() {
  if (!writer_ || check_.liveness != Liveness::kAlive) return;
  // If it has just died, the last figures stay. Dropping them would let the agent's older figures
  // through, and counters would fall.
  if (const auto stat = writer_->ReadStat())
    process_metrics_ = ReadProcessMetrics(writer_->process, *stat);
}

void VmFile::Expire() {
  reader_.reset();
  process_metrics_ = {};
}

void VmFile::Abandon() {
  Expire();
  fd_ = {};
  abandoned_ = true;
}

}  // namespace vmpulse
