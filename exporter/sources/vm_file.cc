#include "sources/vm_file.h"

#include <algorithm>
#include <cerrno>
#include <filesystem>
#include <new>
#include <utility>

#include "common/files.h"
#include "common/text.h"
#include "sources/containers.h"
#include "sources/hotspot/perfdata_reader.h"
#include "sources/problem.h"
#include "sources/process_usage.h"
#include "sources/segment_reader.h"

namespace vmpulse {
namespace {

constexpr size_t kMaxNameBytes = sizeof(segment::Header::name) - 1;

std::unique_ptr<Reader> MakeReader(Source source, const std::string& path, size_t max_bytes) {
  if (source == Source::kSegment) return std::make_unique<SegmentReader>(max_bytes);
  return std::make_unique<hotspot::PerfDataReader>(
      ParseNumber<uint32_t>(BaseName(path)).value_or(0));
}

// How long ago a VM died that was never seen alive. In doubt it is "just now": a crash that is
// shown late is better than one that is hidden.
std::chrono::duration<double> TimeSinceDeath(const Identity& identity, const struct stat& file) {
  if (identity.end_time <= 0) return {};
  const std::chrono::duration<double> now = std::chrono::system_clock::now().time_since_epoch();
  const double changed =
      static_cast<double>(file.st_mtim.tv_sec) + static_cast<double>(file.st_mtim.tv_nsec) / 1e9;
  const double elapsed = now.count() - std::max(identity.end_time, changed);
  return std::chrono::duration<double>(std::clamp(elapsed, 0.0, 1e9));
}

}  // namespace

VmFile::VmFile(Source source, UniqueFd fd, std::string path, uint64_t seniority, size_t max_bytes)
    : source_(source),
      fd_(std::move(fd)),
      path_(std::move(path)),
      seniority_(seniority),
      reader_(MakeReader(source_, path_, max_bytes)) {
  if (fstat(fd_.get(), &status_) != 0) throw Unreadable::FromErrno(errno);
  Read();
  name_ = {identity_.name_source, identity_.name.substr(0, kMaxNameBytes)};
}

void VmFile::FindWriter(WriterFinder& finder, const std::optional<Process>& container,
                        bool name_container) {
  if (life_.liveness != Liveness::kDead) writer_ = finder.Find(identity_, status_);
  if (writer_ && source_ == Source::kPerfData) {
    const std::string name = writer_->process.Variable("VMPULSE_NAME");
    if (!name.empty()) name_ = {segment::NameSource::kEnvironment, name.substr(0, kMaxNameBytes)};
  }
  if (name_container && (writer_ || container)) {
    container_id_ = ContainerIdOf(writer_ ? writer_->process : *container);
  }

  // Whoever can see into a container can see all its processes.
  if (life_.liveness == Liveness::kUnknown && (writer_ || container)) {
    life_ = {writer_ ? Liveness::kAlive : Liveness::kDead, {}};
  }
  if (life_.liveness == Liveness::kDead) {
    Close(false);
  } else if (source_ == Source::kPerfData) {
    removal_watch_.emplace(fd_.get());
  }
}

void VmFile::Update() {
  if (!is_open()) return;
  Read();
  if (life_.liveness == Liveness::kDead) Close(true);
}

// Liveness first: the values that are read after a death are final.
void VmFile::Read() {
  life_ = Probe();
  try {
    reader_->Read(fd_.get());
  } catch (const std::bad_alloc&) {
    reader_.reset();
    throw Unreadable::FromErrno(ENOMEM);
  }
  identity_ = reader_->identity();
}

LifeSign VmFile::Probe() const {
  if (source_ == Source::kPerfData && writer_) {
    if (writer_->ReadStat()) return {Liveness::kAlive, {}};
    if (errno == ENOENT || errno == ESRCH) return {Liveness::kDead, {}};
  }
  return ProbeLiveness(source_, fd_.get());
}

void VmFile::Close(bool was_seen_before) {
  died_at_ = Clock::now();
  if (!was_seen_before) {
    died_at_ -= std::chrono::duration_cast<Clock::duration>(TimeSinceDeath(identity_, status_));
  }
  if (source_ == Source::kSegment) {
    clean_exit_ = identity_.exited;
  } else if (WasLeftBehind()) {
    clean_exit_ = false;
  }
  removal_watch_.reset();
  fd_ = {};
}

// Only a JVM that was killed leaves its file behind. One that removes it has proved nothing, since
// HotSpot does so on a fatal error too. Nor has a copy of the file in some other place.
bool VmFile::WasLeftBehind() const {
  const std::string folder = std::filesystem::absolute(path_).parent_path().lexically_normal();
  struct stat status{};
  if (!BaseName(folder).starts_with(hotspot::kFolderPrefix) || fstat(fd_.get(), &status) != 0)
    return false;
  return status.st_nlink > 0 || (removal_watch_ && removal_watch_->OutlivedItsWriter());
}

void VmFile::UpdateProcessMetrics() {
  if (!writer_ || life_.liveness != Liveness::kAlive) return;
  // If it has just died the last figures stay. The agent's are older, so counters would fall.
  if (const auto stat = writer_->ReadStat())
    process_metrics_ = ReadProcessMetrics(writer_->process, *stat);
}

void VmFile::Expire() {
  reader_.reset();
  process_metrics_ = {};
}

void VmFile::Abandon() {
  Expire();
  removal_watch_.reset();
  fd_ = {};
  abandoned_ = true;
}

}  // namespace vmpulse
