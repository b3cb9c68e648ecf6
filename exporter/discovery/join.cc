#include "discovery/join.h"

#include <algorithm>
#include <functional>
#include <map>
#include <set>
#include <string>
#include <tuple>
#include <utility>

#include "common/files.h"
#include "discovery/formats.h"

namespace vmpulse {
namespace {

bool HasOnlyReadings(const VmFile* file) { return file->identity().has_only_readings; }

// A VM has one set of readings. A file whose writer has let go of it has only old ones, which are
// of use once the VM is dead too. Of several files, the latest counts.
const Readings* ReadingsOf(const FilesOfVm& files, Liveness liveness) {
  const VmFile* latest = nullptr;
  const auto rank = [](const VmFile* file) {
    return std::tuple(file->is_open(), file->discovery_order(), file->identity().start_time);
  };
  for (const VmFile* file : files) {
    if (file->readings() == nullptr) continue;
    if (file->liveness() == Liveness::kDead && liveness != Liveness::kDead) continue;
    if (latest == nullptr || rank(file) > rank(latest)) latest = file;
  }
  return latest == nullptr ? nullptr : latest->readings();
}

}  // namespace

std::vector<FilesOfVm> JoinByProcess(std::vector<VmFile*> files) {
  std::ranges::stable_sort(files, {}, [](const VmFile* file) {
    return std::tuple(RowOf(file->format()), file->liveness(), file->discovery_order());
  });

  std::vector<FilesOfVm> vms;
  std::map<std::pair<uid_t, JoinKey>, size_t> offered;  // with the position in `vms`
  for (VmFile* file : files) {
    JoinKeys keys =
        file->format().JoinKeysOf({file->identity(), file->writer(), file->container_id()});
    size_t index = vms.size();
    for (const JoinKey& key : keys.sought) {
      const auto found = offered.find({file->owner(), key});
      if (found != offered.end()) index = found->second;
    }
    for (JoinKey& key : keys.offered) offered.try_emplace({file->owner(), std::move(key)}, index);
    if (index == vms.size()) vms.emplace_back();
    vms[index].push_back(file);
  }
  for (FilesOfVm& group : vms) std::ranges::stable_partition(group, std::not_fn(HasOnlyReadings));
  return vms;
}

// In a group, live files come first, and dead ones are in the order in which they were found.
void DropSupersededCopies(FilesOfVm& files) {
  if (files.size() < 2) return;
  std::map<std::pair<const FileFormat*, uint64_t>, VmFile*> by_instance;
  for (VmFile* file : files) {
    const auto [place, is_first] =
        by_instance.try_emplace({&file->format(), file->identity().instance}, file);
    if (is_first || file->is_open()) continue;
    VmFile& kept = *place->second;
    if (kept.liveness() == Liveness::kAlive) {
      kept.Supersede(*file);
    } else if (kept.was_removed() && BaseName(kept.path()) == BaseName(file->path()) &&
               kept.discovery_order() < file->discovery_order()) {
      file->Supersede(kept);  // The VM has moved and then ended, between two searches.
      place->second = file;
    }
  }
  std::erase_if(files, [](const VmFile* file) { return file->has_expired(); });
}

Vm MakeVm(const FilesOfVm& files) {
  const VmFile& namer = **std::ranges::max_element(
      files, {}, [](const VmFile* file) { return NamePreference(file->identity()); });
  const uint32_t pid = namer.identity().pid;
  Vm vm{.name = VmNameOf(namer.identity()),
        .pid = pid == 0 ? "unknown" : std::to_string(pid),
        .liveness = Liveness::kDead,
        .was_found_dead = std::ranges::all_of(files, &VmFile::was_found_dead),
        .start_time = namer.identity().start_time,
        .discovery_order = namer.discovery_order()};

  bool has_process = false;
  std::set<uint64_t> instances;
  for (const VmFile* file : files) {
    if (!instances.insert(file->identity().instance).second) continue;
    vm.files.push_back(file->path());
    const bool is_addition = HasOnlyReadings(file) && !HasOnlyReadings(files.front());
    if (!is_addition) {
      vm.parts.push_back({file->format().source(), &file->metrics(), file->identity().instance});
    }
    if (!has_process && !file->process_metrics().families.empty()) {
      vm.parts.push_back({&kProcSource, &file->process_metrics(), file->identity().instance});
      has_process = true;
    }
    vm.is_jvm |= file->identity().is_jvm;
    vm.is_stopped |= file->is_stopped();
    if (const auto& writer = file->writer()) vm.visible_pid = writer->process.pid();
    if (vm.container_id.empty()) vm.container_id = file->container_id();
    vm.start_time = std::min(vm.start_time, file->identity().start_time);
    vm.discovery_order = std::min(vm.discovery_order, file->discovery_order());

    // Only the files of the earliest format in kFormats decide whether the VM is alive.
    if (is_addition || &file->format() != &files.front()->format()) continue;
    vm.liveness = std::min(vm.liveness, file->liveness());
    vm.why_unknown = file->why_unknown();
    if (const auto clean = file->clean_exit()) vm.clean_exit = *clean && vm.clean_exit != false;
  }
  if (vm.liveness != Liveness::kDead) vm.clean_exit.reset();
  vm.readings = ReadingsOf(files, vm.liveness);
  return vm;
}

}  // namespace vmpulse
