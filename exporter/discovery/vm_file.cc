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

// Liveness is checked first, so that the values of a VM that is found dead are its final ones.
LivenessCheck VmFile::Contents::Read(const std::optional<KnownProcess>& writer) {
  // An access that was left behind may have met an error, or closed the file.
  if (!reader) throw ReadError(ErrorKind::kDamaged, "an earlier read had an error");
  if (!fd) return {Liveness::kDead, {}};

  LivenessCheck check = format.CheckLiveness(fd.get(), writer);
  std::unique_ptr<Reader> unless_error = std::move(reader);
  try {
    FileView file(fd.get(), format.properties().max_file_bytes);
    unless_error->Read(file);
  } catch (const std::bad_alloc&) {
    unless_error.reset();
    throw ReadError::FromErrno(ENOMEM);
  }
  reader = std::move(unless_error);
  return check;
}

void VmFile::Contents::Close() {
  if (!fd) return;
  struct stat status{};
  ending = {.clean_exit = reader->ExitedCleanly(fd.get(), path),
            .was_removed = fstat(fd.get(), &status) == 0 && status.st_nlink == 0};
  fd = {};
}

VmFile::VmFile(const FileFormat& format, UniqueFd fd, std::string path, uint64_t discovery_order,
               size_t budget_bytes)
    : format_(format),
      path_(std::move(path)),
      discovery_order_(discovery_order),
      contents_(std::make_shared<Contents>(Contents{
          format, path_, std::move(fd), format.NewReader(BaseName(path_), budget_bytes)})) {
  if (fstat(contents_->fd.get(), &status_) != 0) throw ReadError::FromErrno(errno);
  check_ = contents_->Read(writer_);
  identity_ = contents_->reader->identity();
  identity_.name = identity_.name.substr(0, kMaxNameBytes);
  footprint_ = contents_->reader->footprint();
}

Access VmFile::FileAccess() const {
  return {format_.source(), path_, {PathGroup::Kind::kDevice, status_.st_dev}};
}

// `use` must not touch this object, which may be gone by the time that the file answers.
bool VmFile::TryContents(const std::function<void(Contents&)>& use) {
  const std::shared_ptr<Contents> contents = contents_;
  is_hung_ = true;  // It stays so if this thread is left behind.
  is_hung_ = !TryAccess(FileAccess(), [&] { use(*contents); });
  return !is_hung_;
}

void VmFile::FindWriter(WriterFinder& finder, const std::optional<Process>& container,
                        bool name_container) {
  lacks_proc_facts_ = true;
  bool is_complete = true;
  if (!writer_ && check_.liveness != Liveness::kDead) {
    writer_ = finder.Find(identity_, status_);
    is_complete = writer_ || !finder.has_gaps();
  }

  // If the exporter can see into the container, it can see all its processes. So a file without a
  // writer there is a dead VM's.
  if (check_.liveness == Liveness::kUnknown && !is_complete) {
    check_.why_unknown = "a part of /proc could not be read. Each scrape tries it again.";
  } else if (check_.liveness == Liveness::kUnknown && (writer_ || container)) {
    check_ = {writer_ ? Liveness::kAlive : Liveness::kDead, {}};
  }
  if (check_.liveness == Liveness::kDead) {
    Close();
  } else if (!was_seen_alive_ && (is_complete || check_.liveness == Liveness::kAlive)) {
    was_seen_alive_ =
        TryContents([](Contents& contents) { contents.reader->WatchForExit(contents.fd.get()); });
  }

  if (writer_) is_complete &= ReadName();
  if (name_container && (writer_ || container)) {
    is_complete &= ReadContainerId(writer_ ? writer_->process : *container);
  }
  lacks_proc_facts_ = !is_complete || is_hung_;
}

bool VmFile::ReadName() {
  std::optional<VmName> name;
  const auto read = [&name, &format = format_, process = writer_->process, identity = identity_] {
    name = format.NameFromProcess(process, identity);
  };
  if (!TryProcReads(writer_->process, "environ", read)) return false;
  if (name) {
    identity_.name = name->text.substr(0, kMaxNameBytes);
    identity_.name_source = name->source;
  }
  return true;
}

bool VmFile::ReadContainerId(const Process& process) {
  std::string id;
  if (!TryProcReads(process, "cgroup", [&id, process] { id = ContainerIdOf(process); })) {
    return false;
  }
  if (!id.empty()) container_id_ = id;  // A process that has ended since tells nothing.
  return true;
}

void VmFile::Update() {
  if (!is_open_) return;
  LivenessCheck check;
  const auto read = [&check, writer = writer_](Contents& contents) {
    check = contents.Read(writer);
  };
  if (!TryContents(read)) return;
  check_ = std::move(check);
  footprint_ = contents_->reader->footprint();

  // The rest of an identity is fixed when the VM starts.
  const Identity& latest = contents_->reader->identity();
  identity_.is_jvm = latest.is_jvm;
  identity_.jvm_begin_ms = latest.jvm_begin_ms;
  identity_.end_time = latest.end_time;
  identity_.exited = latest.exited;
  identity_.has_only_readings = latest.has_only_readings;
  if (check_.liveness == Liveness::kDead) Close();
}

void VmFile::Close() {
  if (!is_open_ || !TryContents(&Contents::Close)) return;
  is_open_ = false;
  ending_ = contents_->ending;
  died_at_ = Clock::now();
  if (!was_seen_alive_) {
    died_at_ -= std::chrono::duration_cast<Clock::duration>(TimeSinceDeath(identity_, status_));
  }
}

void VmFile::UpdateProcessMetrics() {
  if (!writer_ || check_.liveness != Liveness::kAlive || is_hung_) return;
  // It is read first, so that ReadStat then shows that the process id was still the writer's.
  const ContainerUsage container = container_.Read(writer_->process);
  std::optional<MetricBuilder> latest;
  bool is_stopped = false;
  const auto read = [&latest, &is_stopped, container, writer = *writer_] {
    const auto stat = writer.ReadStat();
    if (!stat) return;
    is_stopped = stat->is_stopped;
    // Once the main thread has ended, cgroup v1 gives the root as the process's group.
    latest =
        ReadProcessMetrics(writer.process, *stat, stat->has_memory ? container : ContainerUsage());
  };
  is_hung_ = !TryAccess({&kProcSource, writer_->process.Path("")}, read);
  is_stopped_ = is_stopped;
  // If it has just died, the last figures stay. Dropping them would let the agent's older figures
  // through, and counters would fall.
  if (latest) std::move(*latest).Update(process_metrics_);
}

void VmFile::Supersede(VmFile& copy) {
  discovery_order_ = std::min(discovery_order_, copy.discovery_order_);
  if (!is_open_ && copy.was_seen_alive_) {
    was_seen_alive_ = true;
    died_at_ = copy.died_at_;
  }
  if (!writer_) writer_ = copy.writer_;
  if (container_id_.empty()) container_id_ = copy.container_id_;
  if (process_metrics_.families.empty()) process_metrics_ = std::move(copy.process_metrics_);
  copy.Expire();
}

void VmFile::Expire() {
  contents_.reset();
  process_metrics_ = {};
}

void VmFile::Abandon() {
  std::shared_ptr<Contents> contents = std::move(contents_);
  Expire();
  abandoned_ = true;
  is_open_ = false;
  ForceAccess(FileAccess(), [&contents] { contents.reset(); });  // FUSE is asked before a close.
}

}  // namespace vmpulse
