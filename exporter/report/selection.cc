#include "report/selection.h"

#include <fmt/format.h>

#include <algorithm>
#include <iterator>
#include <stdexcept>
#include <utility>

#include "sources/search.h"

namespace vmpulse::report {
namespace {

// A file that is not a VM's is no rival to a name: a VM is often called as its program is.
bool MayBeName(const Problem& problem) {
  const Fault fault = problem.error.fault();
  return problem.path.find('/') == std::string::npos &&
         (fault == Fault::kMissing || fault == Fault::kForeign || fault == Fault::kNotAFile);
}

[[noreturn]] void FailToRead(const Problem& problem) {
  throw std::runtime_error(fmt::format("cannot read {}: {}", problem.path, problem.error.what()));
}

// One that was named twice, or by its name and by a file, counts once.
std::vector<Vm> WithoutRepeats(std::vector<Vm> vms) {
  PartIndex seen;
  std::vector<Vm> kept;
  for (Vm& vm : vms) {
    if (seen.Has(vm)) continue;
    seen.Add(vm);
    kept.push_back(std::move(vm));
  }
  return kept;
}

}  // namespace

Selection::Selection(const std::vector<std::string>& words, config::Settings settings)
    : settings_(std::move(settings)) {
  files_.emplace(words);
  for (const Problem& problem : files_->problems()) {
    if (!MayBeName(problem)) FailToRead(problem);
    vm_words_.push_back(problem.path);
  }
  if (!words.empty() && vm_words_.empty()) return;
  settings_.vms.grace_period = std::chrono::years(40);  // a dead VM for as long as its file lasts
  inventory_.emplace();
  Search();
}

void Selection::Search() {
  Findings findings = inventory_->Refresh(settings_);
  found_ = std::move(findings.vms);
  std::erase_if(found_, [this](const Vm& vm) { return !settings_.vms.filter.Accepts(NameOf(vm)); });
  std::ranges::stable_sort(found_, {}, &Vm::start_time);
  unreadable_ = findings.problems.size();
}

std::vector<Group> Selection::Groups() const {
  std::vector<Group> groups;
  if (vm_words_.empty() && files_->vms().empty()) {
    std::set<std::string> names;
    for (const Vm& vm : found_) names.insert(NameOf(vm));
    if (names.empty()) FailToFind("no VM was found");
    for (const std::string& name : names) Add(name, groups.emplace_back());
    return groups;
  }
  Group& group = groups.emplace_back();
  for (const std::string& word : vm_words_) Add(word, group);
  std::ranges::copy(files_->vms(), std::back_inserter(group.vms));
  group.vms = WithoutRepeats(std::move(group.vms));
  return groups;
}

Group Selection::Counterparts(const std::vector<Vm>& copies) const {
  PartIndex index;
  std::set<std::string> names;
  for (const Vm& copy : copies) {
    index.Add(copy);
    names.insert(NameOf(copy));
  }
  Group group;
  std::ranges::copy_if(found_, std::back_inserter(group.vms),
                       [&index](const Vm& vm) { return index.Has(vm); });
  if (!group.vms.empty()) return group;
  for (const std::string& name : names) Add(name, group);
  return group;
}

// All that live, or else the one that started last.
void Selection::Add(const std::string& word, Group& group) const {
  std::vector<Vm> vms;
  std::ranges::copy_if(found_, std::back_inserter(vms),
                       [&](const Vm& vm) { return NameOf(vm) == word; });
  if (vms.empty()) {
    std::ranges::copy_if(found_, std::back_inserter(vms),
                         [&](const Vm& vm) { return vm.pid == word; });
  } else {
    group.names.insert(word);
  }
  if (vms.empty()) {
    FailToFind(fmt::format("\"{}\" is neither a VM's name or process id, nor a VM's file", word));
  }
  const auto lives = [](const Vm& vm) { return vm.liveness != Liveness::kDead; };
  if (std::ranges::none_of(vms, lives)) group.vms.push_back(vms.back());
  std::ranges::copy_if(vms, std::back_inserter(group.vms), lives);
}

void Selection::FailToFind(const std::string& what) const {
  throw std::runtime_error(fmt::format(
      "{}. Searched {}. `vmpulse list` shows the VMs{}.", what, DescribeSearch(settings_.paths),
      unreadable_ == 0 ? "" : ", and why some files cannot be read"));
}

std::vector<Vm> Selection::Refresh() {
  const size_t known_problems = files_->problems().size();
  files_->Refresh();
  if (files_->problems().size() > known_problems) FailToRead(files_->problems().back());
  if (inventory_) Search();
  std::vector<Vm> vms = found_;
  std::ranges::copy(files_->vms(), std::back_inserter(vms));
  return WithoutRepeats(std::move(vms));
}

void RequireReadable(const NamedFiles& files) {
  if (!files.problems().empty()) FailToRead(files.problems().front());
}

}  // namespace vmpulse::report
