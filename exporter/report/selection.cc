#include "report/selection.h"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <filesystem>
#include <iterator>
#include <list>
#include <map>
#include <stdexcept>
#include <tuple>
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

// One that was named twice, or by its name and by a file, counts once: the first time.
std::vector<Vm> WithoutRepeats(std::vector<Vm> vms, std::set<std::string>& notes) {
  PartIndex seen;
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

// Greater for the later copy of one file. Counts only grow, so they are better evidence than times.
auto AgeOf(const Vm& vm) {
  const MetricSet& metrics = *vm.parts.front().metrics;
  long double counted = 0;
  for (const MetricFamily& family : metrics.families) {
    if (segment::IsLevel(family.type())) continue;
    for (const Series& series : family.series()) {
      for (size_t i = 0; i < family.cells_per_series(); ++i) {
        const uint64_t cell = metrics.cells[series.first_cell + i];
        const bool is_real = i == 0 && segment::FirstCellIsReal(family.type());
        const long double amount =
            is_real ? std::bit_cast<double>(cell) : static_cast<long double>(cell);
        if (amount > 0) counted += amount;  // and so is a number
      }
    }
  }
  std::error_code ignored;
  return std::tuple(counted, vm.liveness == Liveness::kAlive, vm.clean_exit == true,
                    std::filesystem::last_write_time(vm.files.front(), ignored));
}

}  // namespace

std::vector<std::string> WithoutEarlierCopies(std::vector<std::string> words,
                                              std::set<std::string>& notes) {
  if (words.size() < 2) return words;
  std::list<NamedFiles> files;  // apart, since together they would be joined
  std::multimap<decltype(AgeOf({})), Vm, std::greater<>> by_age;
  for (const std::string& word : words) {
    for (const Vm& vm : files.emplace_back(std::vector{word}).vms()) by_age.emplace(AgeOf(vm), vm);
  }
  std::vector<Vm> vms;
  std::set<std::string> earlier;
  for (const auto& [age, vm] : by_age) earlier.insert(vms.emplace_back(vm).files.front());
  for (const Vm& vm : WithoutRepeats(std::move(vms), notes)) earlier.erase(vm.files.front());
  std::erase_if(words, [&earlier](const std::string& word) { return earlier.contains(word); });
  return words;
}

Selection::Selection(const std::vector<std::string>& words, config::Settings settings)
    : settings_(std::move(settings)) {
  files_.emplace(WithoutEarlierCopies(words, notes_));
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
  group.notes = notes_;
  group.vms = WithoutRepeats(std::move(group.vms), group.notes);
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
  std::set<std::string> ignored;
  return WithoutRepeats(std::move(vms), ignored);
}

void RequireReadable(const NamedFiles& files) {
  if (!files.problems().empty()) FailToRead(files.problems().front());
}

}  // namespace vmpulse::report
