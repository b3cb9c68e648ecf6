#include <algorithm>
#include <sstream>
#include <string>
#include <vector>

#include "fuzz/require.h"
#include "fuzz/targets.h"
#include "jvm/options/options.h"

namespace vmpulse::test {
namespace {

using namespace std::chrono_literals;
using jvm::Options;

// As docs/operators/agent.md gives them.
void CheckRanges(const Options& options) {
  for (const Options::Duration interval : {options.interval, options.deadlock_interval}) {
    Require(interval >= 10ms && interval <= 24h, "an interval is out of range");
  }
  Require(options.max_series >= 1 && options.max_series <= 1000, "max_series is out of range");
  Require(options.max_methods() >= 1 && options.max_methods() <= 10'000,
          "max_methods is out of range");
  Require(options.allocation_sample >= 1 << 10 && options.allocation_sample <= 1 << 30,
          "allocation_sample is out of range");
}

void CheckBytecode(const Options& options) {
  const std::vector<std::string>& names = options.bytecode.names();
  Require(options.mode(jvm::probe::bytecode) == jvm::ProbeMode::kOff || !names.empty(),
          "bytecodes are counted, but of no package");
  for (const std::string& name : names) {
    std::string member = name + ".Member";
    std::ranges::replace(member, '.', '/');
    Require(!member.starts_with('/') && member.find("//") == member.npos,
            "no class can be in a package", name);
    Require(options.bytecode.Find(member) != nullptr, "a package lacks its own class", name);
  }
}

}  // namespace

void FuzzOptions(std::string_view input) {
  Options stepwise;
  std::vector<std::string> all_errors;
  std::istringstream list{std::string(input)};
  for (std::string option; std::getline(list, option, ',');) {
    const Options before = stepwise;
    const std::vector<std::string> errors = stepwise.Apply(option);
    Require(errors.size() <= 1, "one option has several errors", option);
    Require(errors.empty() || stepwise == before, "an invalid option changed something", option);
    for (const std::string& error : errors) {
      Require(error.size() < 200, "an error has no bound on its length", error);
      Require(!error.starts_with("ignored the unknown") || error.find('=') == error.npos,
              "the value of an unknown option is repeated", error);
      all_errors.push_back(error);
    }
    CheckRanges(stepwise);
    CheckBytecode(stepwise);
  }

  Options at_once;
  Require(at_once.Apply(input) == all_errors && at_once == stepwise,
          "a list differs from its options one by one", input);
}

}  // namespace vmpulse::test
