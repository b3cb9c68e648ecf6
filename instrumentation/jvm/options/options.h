// Parses the agent's options, which follow -agentpath:FILE= or are given to `vmpulse attach`.
// format/agent_options.h lists them.
#ifndef VMPULSE_JVM_OPTIONS_OPTIONS_H_
#define VMPULSE_JVM_OPTIONS_OPTIONS_H_

#include <chrono>
#include <cstddef>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "format/agent_options.h"
#include "format/known_jdks.h"
#include "jvm/options/class_filter.h"

namespace vmpulse::jvm {

class Options {
 public:
  using Duration = std::chrono::milliseconds;

  Options() { ChooseDefaultProbes(); }

  // Applies a comma-separated list from left to right, on top of earlier lists. An invalid option
  // changes nothing. Returns one message for each invalid option.
  std::vector<std::string> Apply(std::string_view list);

  [[nodiscard]] ProbeMode mode(const ProbeSpec& spec) const { return modes_.at(spec.name); }
  void set_mode(const ProbeSpec& spec, ProbeMode mode) { modes_[spec.name] = mode; }

  [[nodiscard]] size_t max_methods() const { return max_methods_.value_or(default_max_methods_); }

  bool operator==(const Options&) const = default;

  Duration interval = std::chrono::seconds(5);
  Duration deadlock_interval = std::chrono::minutes(1);
  Duration mbeans_interval = std::chrono::seconds(15);
  size_t max_series = 64;
  size_t mbeans_max_series = 150'000;
  size_t allocation_sample = size_t{512} << 10;
  int newest_jdk = kNewestKnownJdk;
  double stack_budget = 0.01;  // A share of one core.
  bool has_exact_virtual_threads = false;
  bool creates_mbean_server = false;
  ClassFilter bytecode;
  ClassFilter app;  // If it is empty, the main class decides.
  ClassFilter work_waits;
  ClassFilter idle_waits;
  std::string mbeans_file;  // If it is empty, there are no rules.
  std::string dir;
  std::string reply;  // The file in which `vmpulse attach` expects the agent's messages.

 private:
  // Reads the value of one option.
  struct Parser {
    std::string_view name;
    std::string_view expected;  // Describes the valid values, for the error message.
    bool (*set)(Options& options, std::string_view value);
  };

  // Returns null for an unknown option, and for a probe that takes only on or off.
  static const Parser* FindParser(std::string_view name);

  // Returns the error message if the option is invalid.
  std::optional<std::string> ApplyOne(std::string_view option);
  void ChooseDefaultProbes();

  // These return false, and change nothing, if the value is invalid.
  bool SetProbe(const ProbeSpec& spec, std::string_view value);
  bool SetAllProbes(std::string_view value);
  bool SetExceptions(std::string_view value);
  bool SetVirtualThreads(std::string_view value);
  bool SetBytecode(std::string_view value);
  bool SetMBeans(std::string_view value);
  bool SetMBeanServer(std::string_view value);
  bool SetMaxSeries(std::string_view value);

  std::map<std::string_view, ProbeMode> modes_;  // By the probe's name.
  std::optional<size_t> max_methods_;
  size_t default_max_methods_ = 500;  // It follows max_series once that is given.
};

}  // namespace vmpulse::jvm

#endif  // VMPULSE_JVM_OPTIONS_OPTIONS_H_
