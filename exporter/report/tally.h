// The sum of any number of VMs. It owns its numbers, and so outlasts their files.
#ifndef VMPULSE_REPORT_TALLY_H_
#define VMPULSE_REPORT_TALLY_H_

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "config/settings.h"
#include "model/vm.h"

namespace vmpulse::report {

struct Value {
  double real = 0;               // an amount, a sum, or the highest level
  double lowest = 0;             // of a gauge. Less than `real` if the VMs differ.
  std::vector<uint64_t> counts;  // a count, or one per bucket

  // Of all the counts. Add keeps that within 64 bits.
  [[nodiscard]] uint64_t Count() const;
  // False if the sum is too large to hold.
  [[nodiscard]] bool Add(const Value& other, Type type);
};

struct Family {
  Type type;
  std::string help;
  std::vector<std::string> labels;
  std::vector<double> bounds;
  std::map<std::string, Value, std::less<>> series;  // by label text
};

using Families = std::map<std::string, Family, std::less<>>;

// Nothing if it has no series, or they cannot be added up.
std::optional<Value> TotalOf(const Family& family);

// Gives two families one shape: the wider type, all the labels, and the bounds that both have.
// False if their types have nothing in common.
[[nodiscard]] bool Align(Family& a, Family& b);

struct Member {
  std::string name;
  std::string pid;
  std::string container_id;
  std::string state;
  bool lacks_clean_exit;
  std::optional<uint32_t> run_vms;  // of a saved run: how many VMs it is the sum of
};

size_t CountVms(const std::vector<Member>& members);

struct Tally {
  void Add(const Vm& vm, const config::Settings& settings);
  // Takes a family out for good, and says why.
  void LeaveOut(const std::string& name, std::string_view cause);

  std::vector<Member> members;
  Families families;
  std::set<std::string> left_out;
  // Families that cannot be divided by their counterpart: some VM supplied only one of the two.
  std::set<std::string> unpaired;
  std::set<std::string> notes;  // on what is missing or old
};

}  // namespace vmpulse::report

#endif  // VMPULSE_REPORT_TALLY_H_
