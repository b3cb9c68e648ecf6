#include "report/vm_selector.h"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <iterator>
#include <list>
#include <map>
#include <numeric>
#include <stdexcept>
#include <tuple>
#include <utility>

#include "discovery/search.h"

namespace vmpulse::report {
namespace {

// If an argument is not a metrics file, it is tried as a VM's name. That holds even if there is a
// file of that name, because a VM is often named after its program.
bool MayBeName(const PathError& error) {
  const ErrorKind kind = error.cause.kind();
  return error.path.find('/') == std::string::npos &&
         (kind == ErrorKind::kMissing || kind == ErrorKind::kForeign ||
          kind == ErrorKind::kNotAFile);
}

[[noreturn]] void FailToRead(const PathError& error) {
  throw std::runtime_error(fmt::format("cannot read {}: {}", error.path, error.cause.what()));
}

// A VM that was named twice, or by its name and by a file, is kept only the first time.
std::vector<Vm> WithoutRepeats(std::vector<Vm> vms, std::set<std::string>& notes) {
  FileIndex seen;
  std::set<std::string> paths;
  std::vector<Vm> kept;
  for (Vm& vm : vms) {
    if (!seen.Has(vm)) {
      seen.Add(vm);
      paths.insert(vm.files.begin(), vm.files.end());
      kept.push_back(std::move(vm));
    } else if (!paths.contains(vm.files.front())) {
      notes.insert(fmt::format("{} is left out: its VM counts once, from the latest copy.",
                               vm.files.front()));
    }
  }
  return kept;
}

// Of two copies of one file, this is greater for the later. Counts only grow, so they are better
// evidence than the files' times.
auto AgeOf(const Vm& vm) {
  const MetricSet& metrics = *vm.parts.front().metrics;
  long double counted = 0;
  for (const MetricFamily& family : metrics.families) {
    if (segment::IsLevel(family.type())) continue;
    for (const Series& series : family.series()) {
      const Value value = metrics.ValueOf(family, series);
      if (!HasNumbers(value)) continue;
      const auto [real, counts] = NumbersOf(value);
      counted = std::accumulate(counts.begin(), counts.end(), counted + real);
    }
  }
  std::error_code ignored;
  return std::tuple(counted, vm.liveness == Liveness::kAlive, vm.clean_exit == true,
                    std::filesystem::last_write_time(vm.files.front(), ignored));
}

}  // namespace

std::vector<std::string> WithoutEarlierCopies(std::vector<std::string> arguments,
                                              std::set<std::string>& notes) {
  if (arguments.size() < 2) return arguments;
  std::list<NamedFiles> files;  // one each, or the copies would be joined into one VM
  std::multimap<decltype(AgeOf({})), Vm, std::greater<>> by_age;
  for (const std::string& argument : arguments) {
    for (const Vm& vm : files.emplace_back(std::vector{argument}).vms())
      by_age.emplace(AgeOf(vm), vm);
  }
  std::vector<Vm> vms;
  std::set<std::string> earlier;
  for (const auto& [age, vm] : by_age) earlier.insert(vms.emplace_back(vm).files.front());
  for (const Vm& vm : WithoutRepeats(std::move(vms), notes)) earlier.erase(vm.files.front());
  std::erase_if(arguments,
                [&earlier](const std::string& argument) { return earlier.contains(argument); });
  return arguments;
}

VmSelector::VmSelector(const std::vector<std::string>& arguments, config::Settings settings)
    : settings_(std::move(settings)) {
  files_.emplace(WithoutEarlierCopies(arguments, notes_));
  for (const PathError& error : files_->errors()) {
    if (!MayBeName(error)) FailToRead(error);
    vm_arguments_.push_back(error.path);
  }
  if (!arguments.empty() && vm_arguments_.empty()) return;
  settings_.vms.grace_period = std::chrono::years(40);  // show a dead VM while its file exists
  inventory_.emplace();
  Search();
}

void VmSelector::Search() {
  SearchResult result = inventory_->Refresh(settings_);
  found_ = std::move(result.vms);
  std::erase_if(found_, [this](const Vm& vm) { return !settings_.vms.filter.Accepts(NameOf(vm)); });
  std::ranges::stable_sort(found_, {}, &Vm::start_time);
  unreadable_ = result.errors.size();
}

std::vector<VmGroup> VmSelector::Groups() const {
  std::vector<VmGroup> groups;
  if (vm_arguments_.empty() && files_->vms().empty()) {
    std::set<std::string> names;
    for (const Vm& vm : found_) names.insert(NameOf(vm));
    if (names.empty()) FailToFind("no VM was found");
    for (const std::string& name : names) Add(name, groups.emplace_back());
    return groups;
  }
  VmGroup& group = groups.emplace_back();
  for (const std::string& argument : vm_arguments_) Add(argument, group);
  std::ranges::copy(files_->vms(), std::back_inserter(group.vms));
  group.notes = notes_;
  group.vms = WithoutRepeats(std::move(group.vms), group.notes);
  return groups;
}

VmGroup VmSelector::Counterparts(const std::vector<Vm>& copies) const {
  FileIndex index;
  std::set<std::string> names;
  for (const Vm& copy : copies) {
    index.Add(copy);
    names.insert(NameOf(copy));
  }
  VmGroup group;
  std::ranges::copy_if(found_, std::back_inserter(group.vms),
                       [&index](const Vm& vm) { return index.Has(vm); });
  if (!group.vms.empty()) return group;
  for (const std::string& name : names) Add(name, group);
  return group;
}

// Adds all the live VMs that the argument names. If none is alive, it adds the one that started
// last.
void VmSelector::Add(const std::string& argument, VmGroup& group) const {
  std::vector<Vm> vms;
  std::ranges::copy_if(found_, std::back_inserter(vms),
                       [&](const Vm& vm) { return NameOf(vm) == argument; });
  if (vms.empty()) {
    std::ranges::copy_if(found_, std::back_inserter(vms),
                         [&](const Vm& vm) { return vm.pid == argument; });
  } else {
    group.names.insert(argument);
  }
  if (vms.empty()) {
    FailToFind(
        fmt::format("\"{}\" is neither a VM's name or process id, nor a VM's file", argument));
  }
  const auto lives = [](const Vm& vm) { return vm.liveness != Liveness::kDead; };
  if (std::ranges::none_of(vms, lives)) group.vms.push_back(vms.back());
  std::ranges::copy_if(vms, std::back_inserter(group.vms), lives);
}

void VmSelector::FailToFind(const std::string& what) const {
  throw std::runtime_error(fmt::format(
      "{}. Searched {}. `vmpulse list` shows the VMs{}.", what, DescribeSearch(settings_.paths),
      unreadable_ == 0 ? "" : ", and why some files cannot be read"));
}

std::vector<Vm> VmSelector::Refresh() {
  const size_t known_errors = files_->errors().size();
  files_->Refresh();
  if (files_->errors().size() > known_errors) FailToRead(files_->errors().back());
  if (inventory_) Search();
  std::vector<Vm> vms = found_;
  std::ranges::copy(files_->vms(), std::back_inserter(vms));
  std::set<std::string> ignored;
  return WithoutRepeats(std::move(vms), ignored);
}

void RequireReadable(const NamedFiles& files) {
  if (!files.errors().empty()) FailToRead(files.errors().front());
}

}  // namespace vmpulse::report
