#include "discovery/inventory.h"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cstring>
#include <set>
#include <utility>

#include "discovery/formats.h"
#include "discovery/join.h"
#include "model/snapshot/series_limit.h"
#include "model/snapshot/vm_list.h"

namespace vmpulse {
namespace {

// A bad file up to this size is read again at each search. A larger one, only when it has changed.
constexpr off_t kCostlyBytes = off_t{1} << 20;

constexpr size_t kMaxVms = 4096;

// The memory for a file's path and identity, and for its VM's process and status series.
constexpr size_t kBytesPerFile = 8192;

// Adds the time until the end of its scope to a source's duration.
class Stopwatch {
 public:
  explicit Stopwatch(SourceStatus& status) : status_(status) {}
  ~Stopwatch() { status_.duration += VmFile::Clock::now() - start_; }
  Stopwatch(const Stopwatch&) = delete;
  Stopwatch& operator=(const Stopwatch&) = delete;

 private:
  SourceStatus& status_;
  VmFile::Clock::time_point start_ = VmFile::Clock::now();
};

bool IsUnchanged(const struct stat& a, const struct stat& b) {
  return a.st_size == b.st_size && a.st_ctim.tv_sec == b.st_ctim.tv_sec &&
         a.st_ctim.tv_nsec == b.st_ctim.tv_nsec;
}

// Whether the file has this error only because its VM has not finished starting.
bool IsOfStartingVm(const FileFormat& format, const Candidate& candidate, ErrorKind kind) {
  if (!format.MayBeStarting(candidate.name, kind)) return false;
  constexpr time_t kLongestStart = 60;
  try {
    return time(nullptr) - candidate.status.st_ctime < kLongestStart &&
           format.CheckLiveness(candidate.Open().get(), {}).liveness == Liveness::kAlive;
  } catch (const ReadError& error) {
    return error.kind() == ErrorKind::kMissing;
  }
}

bool IsDead(const VmFile& file) { return file.liveness() == Liveness::kDead; }

// Opens a file and reads it. Returns null if it is gone, or if its VM is still starting. Throws
// ReadError.
std::shared_ptr<VmFile> NewVmFile(const FileFormat& format, const Candidate& candidate,
                                  uint64_t round, Budget budget, size_t used_descriptors) try {
  UniqueFd fd = candidate.Open();
  if (used_descriptors >= budget.descriptors &&
      format.CheckLiveness(fd.get(), {}).liveness != Liveness::kDead) {
    throw ReadError(ErrorKind::kNoDescriptor,
                    fmt::format("the limit on open files leaves room for only {} files of live VMs",
                                budget.descriptors));
  }
  return std::make_shared<VmFile>(format, std::move(fd), candidate.path, round, budget.bytes);
} catch (const ReadError& error) {
  if (error.kind() != ErrorKind::kMissing && !IsOfStartingVm(format, candidate, error.kind()))
    throw;
  return nullptr;
}

// If there are too many VMs, drops the dead ones first, beginning with the oldest.
void LimitVms(SearchResult& result) {
  std::vector<Vm>& vms = result.vms;
  if (vms.size() <= kMaxVms) return;
  std::ranges::sort(vms, Precedes);
  const ReadError error(ErrorKind::kTooManyVms,
                        fmt::format("there are more than the limit of {} VMs", kMaxVms));
  for (; vms.size() > kMaxVms; vms.pop_back()) {
    result.errors.push_back({vms.back().parts.front().source, vms.back().files.front(), error});
  }
}

}  // namespace

SearchResult Inventory::Refresh(const config::Settings& settings) {
  SearchResult result;
  for (PathError& error : watchdog_.Run([&] { result = SearchAll(settings); })) {
    if (error.source == &kProcSource) result.sources.back().success = false;
    result.errors.push_back(std::move(error));
  }
  return result;
}

// This is a Watchdog's job, so it may be cut short at any access and then start again.
SearchResult Inventory::SearchAll(const config::Settings& settings) {
  if (++round_ == 1) budget_ = Budget::OfThisProcess();
  series_limit_ = settings.vms.series_limit;
  SearchResult result;
  SourceStatus proc{&kProcSource, Process::Self().Namespace("pid") != 0};
  const bool in_containers = SearchesContainers(settings.paths);
  std::vector<Container> containers;
  if (in_containers) {
    const Stopwatch stopwatch(proc);
    containers = containers_.Find();
  }

  for (const FormatRow& row : kFormats) {
    const FileFormat& format = row.format();
    SourceStatus& status = result.sources.emplace_back(SourceStatus{format.source()});
    const Stopwatch stopwatch(status);
    UpdateOpenFiles(format, result.errors);
    Search search(
        format, [&](const Candidate& file) { Visit(format, file, result.errors); }, result.errors);
    status.success = search.InFolders(settings.paths);
    for (const Container& container : containers) search.InContainer(container);
  }

  {
    const Stopwatch stopwatch(proc);
    FindWriters(in_containers);
    ForgetMissing(settings.paths);
    result.vms = Assemble(settings.vms.grace_period);
    LimitVms(result);
    Recount();
    result.room_for_readings = budget_.RoomForReadings(used_.bytes);
  }
  result.sources.push_back(proc);
  return result;
}

// A file that has gone bad is dropped here. The search then finds it as a new one, and either
// reports it or finds that another VM has taken it over.
void Inventory::UpdateOpenFiles(const FileFormat& format, std::vector<PathError>& errors) {
  Recount();
  for (const std::shared_ptr<VmFile>& file : files_) {
    if (&file->format() != &format) continue;
    const size_t others = used_.bytes - CostOf(*file);
    try {
      file->Update();
    } catch (const ReadError&) {
      file->Abandon();
    }
    used_.bytes = others + CostOf(*file);
    EvictOverBudget(errors);
  }
  Recount();
}

void Inventory::Visit(const FileFormat& format, const Candidate& candidate,
                      std::vector<PathError>& errors) {
  Entry& entry = entries_[{&format, IdOf(candidate.status)}];
  if (std::exchange(entry.last_seen, round_) == round_) return;
  if (entry.file && entry.file->is_abandoned()) entry.file.reset();

  // While a file is open, its inode number cannot pass to another.
  const bool unchanged = IsUnchanged(entry.status, candidate.status);
  const bool is_known =
      entry.file ? entry.file->is_open() || unchanged : unchanged && !IsWorthRetrying(entry);
  if (is_known || Open(format, candidate, entry)) entry.status = candidate.status;
  if (entry.error) errors.push_back({format.source(), candidate.path, *entry.error});
  EvictOverBudget(errors);
}

// Whether to read a file again although it has not changed.
bool Inventory::IsWorthRetrying(const Entry& entry) const {
  if (!entry.error) return true;
  const ErrorKind kind = entry.error->kind();
  if (kind == ErrorKind::kSystem || kind == ErrorKind::kNoDescriptor) return true;
  if (kind != ErrorKind::kNoMemory) return entry.status.st_size <= kCostlyBytes;
  return used_.bytes + CostOf(entry.refused_footprint) <= budget_.bytes;
}

// Returns false if the file does not answer.
bool Inventory::Open(const FileFormat& format, const Candidate& candidate, Entry& entry) {
  entry.error.reset();
  entry.pid_in_name = format.PidInName(candidate.name);
  std::shared_ptr<VmFile> file;
  const auto read = [&, round = round_, budget = budget_, used = used_.descriptors] {
    file = NewVmFile(format, candidate, round, budget, used);
  };
  try {
    const PathGroup group{PathGroup::Kind::kDevice, candidate.status.st_dev};
    if (!TryAccess({format.source(), candidate.path, group}, read)) return false;
  } catch (const ReadError& error) {
    entry.error = error;
    entry.refused_footprint = {.kept = budget_.bytes};
  }

  if (file && entry.file && entry.file->identity().instance == file->identity().instance) {
    file->Abandon();
  } else {
    entry.file = file;
    if (file) Add(file, candidate.container);
  }
  return true;
}

void Inventory::Add(const std::shared_ptr<VmFile>& file, const std::optional<Process>& container) {
  files_.push_back(file);
  new_files_.push_back({file, container});
  used_.bytes += CostOf(*file);
  if (IsDead(*file)) {
    // Done at once, because it closes the file. For a dead VM it does not list the processes.
    WriterFinder unused;
    file->FindWriter(unused, container, container.has_value());
  }
  used_.descriptors += file->is_open() ? 1 : 0;
}

// The processes are listed after the search, so the list has the writer of every new file. After an
// error, each search tries again. A writer that /proc merely does not show is sought ever less
// often.
void Inventory::FindWriters(bool in_containers) {
  const auto lacks_writer = [](const VmFile& file) { return file.is_open() && !file.writer(); };
  WriterFinder finder;
  for (const auto& [file, container] : new_files_) {
    if (file->has_expired() || file->is_hung()) continue;
    if (file->lacks_proc_facts() ||
        (lacks_writer(*file) && std::has_single_bit(round_ - file->discovery_order()))) {
      file->FindWriter(finder, container, in_containers);
    }
  }
  std::erase_if(new_files_, [&](const NewFile& entry) {
    const VmFile& file = *entry.file;
    return file.has_expired() || !(file.lacks_proc_facts() || lacks_writer(file));
  });
}

size_t Inventory::CostOf(const Footprint& footprint) const {
  return kBytesPerFile + footprint.kept +
         std::min({footprint.text, footprint.longest_line * series_limit_, kMaxBytesPerVm});
}

size_t Inventory::CostOf(const VmFile& file) const {
  return file.has_expired() ? 0 : CostOf(file.footprint());
}

void Inventory::Recount() {
  used_ = {};
  for (const std::shared_ptr<VmFile>& file : files_) {
    used_.bytes += CostOf(*file);
    used_.descriptors += file->is_open() ? 1 : 0;
  }
}

// Evicts the largest files first, so that one large VM cannot keep many small ones out. If the live
// VMs fit in the budget by themselves, only dead ones are evicted.
void Inventory::EvictOverBudget(std::vector<PathError>& errors) {
  for (; used_.bytes > budget_.bytes; Recount()) {
    size_t bytes_of_live_vms = 0;
    for (const auto& file : files_) bytes_of_live_vms += IsDead(*file) ? 0 : CostOf(*file);
    const bool evict_dead = bytes_of_live_vms <= budget_.bytes;
    const std::shared_ptr<VmFile> largest = std::ranges::max(files_, {}, [&](const auto& file) {
      return std::pair(IsDead(*file) == evict_dead ? CostOf(*file) : 0, file->discovery_order());
    });

    const ReadError error = ReadError::NoMemory(budget_.bytes);
    bool awaits_visit = false;
    for (auto& [id, entry] : entries_) {
      if (entry.file != largest) continue;
      entry.file.reset();
      entry.error = error;
      entry.refused_footprint = largest->footprint();
      awaits_visit = entry.last_seen != round_;
    }
    // Otherwise Visit reports the error, later in this search.
    if (!awaits_visit) errors.push_back({largest->format().source(), largest->path(), error});
    largest->Abandon();
  }
}

// A VM is still served after its file is removed. It is dropped only if there is then no way to
// tell whether it is alive, or if its folder is no longer searched.
void Inventory::ForgetMissing(const config::PathSettings& paths) {
  std::erase_if(entries_, [this](const auto& pair) {
    const Entry& entry = pair.second;
    return entry.last_seen != round_ && !(entry.file && entry.file->is_open());
  });
  std::set<const VmFile*> present;
  for (const auto& [id, entry] : entries_) {
    if (entry.last_seen == round_) present.insert(entry.file.get());
  }
  for (const std::shared_ptr<VmFile>& file : files_) {
    if (present.contains(file.get())) continue;
    if ((file->liveness() == Liveness::kUnknown && !file->is_hung()) ||
        !IsSearched(file->format(), file->path(), paths)) {
      file->Abandon();
    }
  }
}

std::vector<Vm> Inventory::Assemble(std::chrono::milliseconds grace_period) {
  for (const std::shared_ptr<VmFile>& file : files_) {
    // This is how a VM withdraws its readings. It is no sign of a death.
    if (file->identity().has_only_readings && file->was_removed()) file->Expire();
  }
  std::erase_if(files_, [](const auto& file) { return file->has_expired(); });
  std::vector<VmFile*> files;
  files.reserve(files_.size());
  for (const auto& file : files_) files.push_back(file.get());

  const auto is_past_grace = [earliest = VmFile::Clock::now() - grace_period](const VmFile* file) {
    return IsDead(*file) && file->died_at() <= earliest;
  };
  std::vector<Vm> vms;
  for (FilesOfVm& group : JoinByProcess(std::move(files))) {
    // A VM is served with all its files or not at all, or a counter could fall.
    if (std::ranges::any_of(group, &VmFile::is_hung)) continue;
    DropSupersededCopies(group);
    // A VM's files expire together, or a counter that is summed over them would fall.
    if (std::ranges::all_of(group, is_past_grace)) {
      std::ranges::for_each(group, &VmFile::Expire);
      continue;
    }
    const auto with_writer =
        std::ranges::find_if(group, [](const VmFile* file) { return file->writer().has_value(); });
    if (with_writer != group.end()) (*with_writer)->UpdateProcessMetrics();
    if (std::ranges::none_of(group, &VmFile::is_hung)) vms.push_back(MakeVm(group));
  }
  return vms;
}

bool Inventory::HasFileOfJvm(const Process& process, const Process::Status& status) const {
  return std::ranges::any_of(entries_, [&](const auto& pair) {
    const Entry& entry = pair.second;
    if (entry.file && entry.file->writer()) {
      return entry.file->writer()->process == process && entry.file->is_open() &&
             entry.file->identity().is_jvm;
    }
    // Without the right to read the file or the process, only the file's name and owner can tell.
    return (entry.error || (entry.file && entry.file->is_open())) &&
           entry.pid_in_name == status.inner_pid && entry.status.st_uid == status.uid;
  });
}

}  // namespace vmpulse
