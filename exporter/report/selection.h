// Which VMs a person means by names, process ids and files.
#ifndef VMPULSE_REPORT_SELECTION_H_
#define VMPULSE_REPORT_SELECTION_H_

#include <optional>
#include <set>
#include <string>
#include <vector>

#include "config/settings.h"
#include "model/vm.h"
#include "report/part_index.h"
#include "sources/inventory.h"
#include "sources/named_files.h"

namespace vmpulse::report {

// The VMs of one report. They borrow from the Selection, until it is refreshed.
struct Group {
  std::vector<Vm> vms;
  std::set<std::string> names;  // those that were asked for, and that a new VM may have too
  std::set<std::string> notes;
};

// Throws std::runtime_error for a word that names nothing, or a file that cannot be read: a sum
// without it would be wrong.
class Selection {
 public:
  Selection(const std::vector<std::string>& words, config::Settings settings);

  // One group for all the words. Without any, one for each name that is found.
  [[nodiscard]] std::vector<Group> Groups() const;

  // Without words: the VMs that these are copies of, or else those with their names.
  [[nodiscard]] Group Counterparts(const std::vector<Vm>& copies) const;

  // Reads everything again, and returns each VM that is known now.
  std::vector<Vm> Refresh();

  [[nodiscard]] std::string NameOf(const Vm& vm) const { return settings_.vms.Rename(vm.name); }

 private:
  void Search();
  void Add(const std::string& word, Group& group) const;
  [[noreturn]] void FailToFind(const std::string& what) const;

  config::Settings settings_;
  std::set<std::string> notes_;
  std::vector<std::string> vm_words_;
  std::optional<NamedFiles> files_;
  std::optional<Inventory> inventory_;
  std::vector<Vm> found_;
  size_t unreadable_ = 0;
};

// The words, less those that name an earlier copy of another one's file. Each of those gets a note.
std::vector<std::string> WithoutEarlierCopies(std::vector<std::string> words,
                                              std::set<std::string>& notes);

// Throws std::runtime_error unless all could be read.
void RequireReadable(const NamedFiles& files);

}  // namespace vmpulse::report

#endif  // VMPULSE_REPORT_SELECTION_H_
