#include "sources/join.h"

#include <algorithm>
#include <map>
#include <set>
#include <string>
#include <tuple>

namespace vmpulse {
namespace {

// What every segment of one program has in common.
auto ProgramKey(const VmFile& file) {
  const Identity& id = file.identity();
  return std::tuple(file.owner(), id.pid, id.pid_namespace, id.start_ticks, id.image);
}

// The two ways in which a segment and an hsperfdata file can be known to be one JVM's.
using JvmKey = std::tuple<uid_t, int64_t, uint64_t, std::string>;

std::vector<JvmKey> JvmKeys(const VmFile& file) {
  std::vector<JvmKey> keys;
  if (const auto& writer = file.writer()) {
    keys.emplace_back(file.owner(), writer->process.pid(), writer->start_ticks, "/proc");
  }
  if (const Identity& id = file.identity(); id.jvm_begin_ms != 0) {
    keys.emplace_back(file.owner(), id.jvm_begin_ms, id.pid, file.container_id());
    // A copy of an hsperfdata file has a process id only in its name.
    if (file.source() == Source::kSegment) {
      keys.emplace_back(file.owner(), id.jvm_begin_ms, 0, file.container_id());
    }
  }
  return keys;
}

}  // namespace

std::vector<FilesOfVm> JoinByProcess(std::vector<VmFile*> files) {
  std::ranges::stable_sort(files, {}, [](const VmFile* file) {
    return std::tuple(file->source() != Source::kSegment, file->life().liveness, file->seniority());
  });

  std::vector<FilesOfVm> vms;
  std::map<decltype(ProgramKey(*files.front())), size_t> by_program;
  std::map<JvmKey, size_t> by_jvm;
  for (VmFile* file : files) {
    size_t index = vms.size();
    if (file->source() == Source::kSegment) {
      index = by_program.try_emplace(ProgramKey(*file), index).first->second;
      for (JvmKey& key : JvmKeys(*file)) by_jvm.try_emplace(std::move(key), index);
    } else {
      for (const JvmKey& key : JvmKeys(*file)) {
        if (const auto found = by_jvm.find(key); found != by_jvm.end()) index = found->second;
      }
    }
    if (index == vms.size()) vms.emplace_back();
    vms[index].push_back(file);
  }
  return vms;
}

Vm MakeVm(const FilesOfVm& files) {
  // Of equally good names the earliest stays, so loading a library later does not rename a VM.
  const VmFile& namer = **std::ranges::max_element(files, {}, [](const VmFile* file) {
    return std::tuple(file->name().source, -file->identity().start_time);
  });
  const uint32_t pid = namer.identity().pid;
  Vm vm{.name = namer.name().text.empty() ? "unnamed" : namer.name().text,
        .pid = pid == 0 ? "unknown" : std::to_string(pid),
        .liveness = Liveness::kDead,
        .start_time = namer.identity().start_time,
        .seniority = namer.seniority()};

  bool has_segment = false;
  bool has_process = false;
  std::set<uint64_t> instances;
  for (const VmFile* file : files) {
    if (!instances.insert(file->identity().instance).second) continue;
    vm.files.push_back(file->path());
    vm.parts.push_back({file->source(), &file->metrics(), file->identity().instance});
    if (!has_process && !file->process_metrics().families.empty()) {
      vm.parts.push_back({Source::kProcess, &file->process_metrics(), file->identity().instance});
      has_process = true;
    }
    if (vm.container_id.empty()) vm.container_id = file->container_id();
    vm.start_time = std::min(vm.start_time, file->identity().start_time);
    vm.seniority = std::min(vm.seniority, file->seniority());

    // Segments come first, and their lock is the better evidence.
    has_segment |= file->source() == Source::kSegment;
    if (has_segment && file->source() != Source::kSegment) continue;
    vm.liveness = std::min(vm.liveness, file->life().liveness);
    vm.why_unknown = file->life().why_unknown;
    if (const auto clean = file->clean_exit()) vm.clean_exit = *clean && vm.clean_exit != false;
  }
  if (vm.liveness != Liveness::kDead) vm.clean_exit.reset();
  return vm;
}

}  // namespace vmpulse
