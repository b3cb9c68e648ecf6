#include "sources/inventory.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstring>
#include <set>
#include <utility>

#include "common/files.h"
#include "common/text.h"
#include "format/vocabulary.h"
#include "model/roster.h"
#include "model/series_limit.h"
#include "sources/join.h"

namespace vmpulse {
namespace {

// Below this size a bad file is simply tried again each time.
constexpr off_t kCostlyBytes = off_t{1} << 20;

constexpr size_t kMaxVms = 4096;

// Its path and identity, and the series of its process and its status.
constexpr size_t kBytesPerFile = 8192;

// Adds the time until the end of its scope to a source's duration.
class Stopwatch {
 public:
  Stopwatch(Findings& findings, Source source)
      : effort_(findings.efforts.at(static_cast<size_t>(source))) {}
  ~Stopwatch() { effort_.duration += VmFile::Clock::now() - start_; }
  Stopwatch(const Stopwatch&) = delete;
  Stopwatch& operator=(const Stopwatch&) = delete;

 private:
  Findings::Effort& effort_;
  VmFile::Clock::time_point start_ = VmFile::Clock::now();
};

bool IsUnchanged(const struct stat& a, const struct stat& b) {
  return a.st_size == b.st_size && a.st_ctim.tv_sec == b.st_ctim.tv_sec &&
         a.st_ctim.tv_nsec == b.st_ctim.tv_nsec;
}

// A JVM's file is empty, then all zeros, then incomplete, for its first few milliseconds.
bool IsOfStartingJvm(Source source, const Candidate& candidate, Fault fault) {
  if (source != Source::kPerfData || !ParseNumber<uint32_t>(candidate.name) ||
      (fault != Fault::kEmpty && fault != Fault::kForeign && fault != Fault::kUnknownVersion)) {
    return false;
  }
  constexpr time_t kLongestStart = 60;
  try {
    return time(nullptr) - candidate.status.st_ctime < kLongestStart &&
           ProbeLiveness(source, candidate.Open().get()).liveness == Liveness::kAlive;
  } catch (const Unreadable& error) {
    return error.fault() == Fault::kMissing;
  }
}

bool IsOfAgent(const VmFile& file) {
  return file.is_open() &&
         std::ranges::count(file.metrics().families, vocabulary::vmpulse_agent_info.name,
                            &MetricFamily::name) > 0;
}

bool IsDead(const VmFile& file) { return file.life().liveness == Liveness::kDead; }

// The living keep their places, and then the latest of the dead.
void LimitVms(Findings& findings) {
  std::vector<Vm>& vms = findings.vms;
  if (vms.size() <= kMaxVms) return;
  std::ranges::sort(vms, Precedes);
  const Unreadable error(Fault::kTooManyVms,
                         fmt::format("there are more than the limit of {} VMs", kMaxVms));
  for (; vms.size() > kMaxVms; vms.pop_back()) {
    findings.problems.push_back({vms.back().parts.front().source, vms.back().files.front(), error});
  }
}

}  // namespace

Findings Inventory::Refresh(const config::Settings& settings) {
  if (++round_ == 1) allowed_ = Allowance::OfThisProcess();
  series_limit_ = settings.vms.series_limit;
  Findings findings;
  const bool in_containers = SearchesContainers(settings.paths);
  std::vector<Container> containers;
  if (in_containers) {
    const Stopwatch stopwatch(findings, Source::kProcess);
    containers = containers_.Find();
  }

  for (const Source source : {Source::kSegment, Source::kPerfData}) {
    const Stopwatch stopwatch(findings, source);
    UpdateOpenFiles(source, findings.problems);
    Search search(
        source, [&](const Candidate& file) { Visit(source, file, findings.problems); },
        findings.problems);
    findings.efforts.at(static_cast<size_t>(source)).success = search.InFolders(settings.paths);
    for (const Container& container : containers) search.InContainer(container);
  }

  {
    const Stopwatch stopwatch(findings, Source::kProcess);
    // Only now, so that the list of processes is younger than every new file.
    WriterFinder finder;
    for (const auto& [file, container] : std::exchange(arrivals_, {})) {
      if (!file->is_abandoned()) file->FindWriter(finder, container, in_containers);
    }
    ForgetMissing(settings.paths);
    findings.vms = Assemble(settings.vms.grace_period);
    LimitVms(findings);
    findings.efforts.at(static_cast<size_t>(Source::kProcess)).success =
        Process::Self().Namespace("pid") != 0;
  }
  return findings;
}

// A file that has gone bad is dropped here. The search then finds it as a new one, and either
// reports it or finds that another VM has taken it over.
void Inventory::UpdateOpenFiles(Source source, std::vector<Problem>& problems) {
  Recount();
  for (const std::shared_ptr<VmFile>& file : files_) {
    if (file->source() != source) continue;
    const size_t others = spent_.bytes - CostOf(*file);
    try {
      file->Update();
    } catch (const Unreadable&) {
      file->Abandon();
    }
    spent_.bytes = others + CostOf(*file);
    MakeRoom(problems);
  }
  Recount();
}

void Inventory::Visit(Source source, const Candidate& candidate, std::vector<Problem>& problems) {
  Entry& entry = entries_[{source, IdOf(candidate.status)}];
  if (std::exchange(entry.last_seen, round_) == round_) return;
  if (entry.file && entry.file->is_abandoned()) entry.file.reset();

  // While a file is open, its inode number cannot pass to another.
  const bool unchanged =
      IsUnchanged(std::exchange(entry.status, candidate.status), candidate.status);
  const bool is_known =
      entry.file ? entry.file->is_open() || unchanged : unchanged && !IsWorthRetrying(entry);
  if (!is_known) Open(source, candidate, entry);
  if (entry.error) problems.push_back({source, candidate.path, *entry.error});
  MakeRoom(problems);
}

// Of a file that has not changed.
bool Inventory::IsWorthRetrying(const Entry& entry) const {
  if (!entry.error) return true;
  const Fault fault = entry.error->fault();
  if (fault == Fault::kSystem || fault == Fault::kNoDescriptor) return true;
  if (fault != Fault::kNoMemory) return entry.status.st_size <= kCostlyBytes;
  return spent_.bytes + CostOf(entry.wanted) <= allowed_.bytes;
}

void Inventory::Open(Source source, const Candidate& candidate, Entry& entry) {
  entry.error.reset();
  entry.pid_in_name = ParseNumber<uint32_t>(candidate.name).value_or(0);
  try {
    UniqueFd fd = candidate.Open();
    if (spent_.descriptors >= allowed_.descriptors &&
        ProbeLiveness(source, fd.get()).liveness != Liveness::kDead) {
      throw Unreadable(
          Fault::kNoDescriptor,
          fmt::format("the limit on open files leaves room for only {} files of live VMs",
                      allowed_.descriptors));
    }
    auto file =
        std::make_shared<VmFile>(source, std::move(fd), candidate.path, round_, allowed_.bytes);
    if (entry.file && entry.file->identity().instance == file->identity().instance) return;
    entry.file = file;
    files_.push_back(file);
    spent_.bytes += CostOf(*file);
    if (IsDead(*file)) {
      // At once, because that closes it. A dead VM needs no list of processes.
      WriterFinder unused;
      file->FindWriter(unused, candidate.container, candidate.container.has_value());
    } else {
      ++spent_.descriptors;
      arrivals_.push_back({std::move(file), candidate.container});
    }
  } catch (const Unreadable& error) {
    entry.file.reset();
    entry.wanted = {.kept = allowed_.bytes};
    if (error.fault() != Fault::kMissing && !IsOfStartingJvm(source, candidate, error.fault())) {
      entry.error = error;
    }
  }
}

size_t Inventory::CostOf(const Footprint& footprint) const {
  return kBytesPerFile + footprint.kept +
         std::min({footprint.text, footprint.longest_line * series_limit_, kMaxBytesPerVm});
}

size_t Inventory::CostOf(const VmFile& file) const {
  return file.has_expired() ? 0 : CostOf(file.footprint());
}

void Inventory::Recount() {
  spent_ = {};
  for (const std::shared_ptr<VmFile>& file : files_) {
    spent_.bytes += CostOf(*file);
    spent_.descriptors += file->is_open() ? 1 : 0;
  }
}

// The largest file goes, so that it keeps no small one out. No live VM goes for a dead one's sake.
void Inventory::MakeRoom(std::vector<Problem>& problems) {
  for (; spent_.bytes > allowed_.bytes; Recount()) {
    size_t of_living = 0;
    for (const auto& file : files_) of_living += IsDead(*file) ? 0 : CostOf(*file);
    const bool dead_must_go = of_living <= allowed_.bytes;
    const std::shared_ptr<VmFile> largest = std::ranges::max(files_, {}, [&](const auto& file) {
      return std::pair(IsDead(*file) == dead_must_go ? CostOf(*file) : 0, file->seniority());
    });

    const Unreadable error = Unreadable::NoMemory(allowed_.bytes);
    bool awaits_visit = false;
    for (auto& [id, entry] : entries_) {
      if (entry.file != largest) continue;
      entry.file.reset();
      entry.error = error;
      entry.wanted = largest->footprint();
      awaits_visit = entry.last_seen != round_;
    }
    if (!awaits_visit) problems.push_back({largest->source(), largest->path(), error});
    largest->Abandon();
  }
}

// A VM outlasts its file's name, unless that name was the only sign of it or is no longer wanted.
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
    if (file->life().liveness == Liveness::kUnknown ||
        !IsSearched(file->source(), file->path(), paths)) {
      file->Abandon();
    }
  }
}

std::vector<Vm> Inventory::Assemble(std::chrono::milliseconds grace_period) {
  std::erase_if(files_, [](const auto& file) { return file->has_expired(); });
  std::vector<VmFile*> files;
  files.reserve(files_.size());
  for (const auto& file : files_) files.push_back(file.get());

  const auto is_past_grace = [earliest = VmFile::Clock::now() - grace_period](const VmFile* file) {
    return IsDead(*file) && file->died_at() <= earliest;
  };
  std::vector<Vm> vms;
  for (const FilesOfVm& group : JoinByProcess(std::move(files))) {
    // All at once, or a sum over its files would fall.
    if (std::ranges::all_of(group, is_past_grace)) {
      std::ranges::for_each(group, &VmFile::Expire);
      continue;
    }
    const auto with_writer =
        std::ranges::find_if(group, [](const VmFile* file) { return file->writer().has_value(); });
    if (with_writer != group.end()) (*with_writer)->UpdateProcessMetrics();
    vms.push_back(MakeVm(group));
  }
  return vms;
}

bool Inventory::HasFileOfJvm(const Process& process) const {
  const auto status = process.ReadStatus();
  return std::ranges::any_of(entries_, [&](const auto& pair) {
    const Entry& entry = pair.second;
    const bool is_perf_data = pair.first.first == Source::kPerfData;
    if (entry.file && entry.file->writer()) {
      return entry.file->writer()->process == process && (is_perf_data || IsOfAgent(*entry.file));
    }
    if (!is_perf_data) return false;
    // Without the right to read the file or the process, the numbers are all there is to go by.
    return (entry.error || (entry.file && entry.file->is_open())) && status &&
           entry.pid_in_name == status->inner_pid && entry.status.st_uid == status->uid;
  });
}

}  // namespace vmpulse
