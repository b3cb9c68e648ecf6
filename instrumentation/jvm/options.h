// The agent's options, as given after -agentpath:FILE= or to `vmpulse attach`.
#ifndef VMPULSE_JVM_OPTIONS_H_
#define VMPULSE_JVM_OPTIONS_H_

#include <array>
#include <chrono>
#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "jvm/bytecode/selection.h"

namespace vmpulse::jvm {

enum class ProbeId {
  kMonitors,
  kLocks,
  kSites,
  kLockReservation,
  kJni,
  kJniLocals,
  kExceptions,
  kExactExceptions,
  kAllocation,
  kGc,
  kBeans,
  kPoolAllocation,
  kNativeMemory,
  kDeadlocks,
  kProcess,
  kBytecode,
};

// In the order of ProbeId. Each is an option, and a value of the label `probe`.
inline constexpr std::array kProbeNames = {
    "monitors",      "locks",      "sites",      "lock_reservation",
    "jni",           "jni_locals", "exceptions", "exceptions_exact",
    "allocation",    "gc",         "beans",      "pool_allocation",
    "native_memory", "deadlocks",  "process",    "bytecode"};
inline constexpr size_t kProbeCount = kProbeNames.size();

constexpr const char* NameOf(ProbeId probe) { return kProbeNames.at(static_cast<size_t>(probe)); }

enum class Wish {
  kOff,
  kDefault,  // on where the JVM has what it takes, and otherwise silently off
  kOn,
};

inline constexpr size_t kMostSeries = 1000;

class Options {
 public:
  using Duration = std::chrono::milliseconds;

  Options() { ChooseDefaultProbes(); }

  // Applies a comma-separated list from left to right, on top of the earlier ones. A faulty option
  // changes nothing, and has a sentence in the result.
  std::vector<std::string> Apply(std::string_view list);

  [[nodiscard]] Wish wish(ProbeId probe) const { return wishes_.at(static_cast<size_t>(probe)); }
  void set_wish(ProbeId probe, Wish wish) { wishes_.at(static_cast<size_t>(probe)) = wish; }

  [[nodiscard]] size_t max_methods() const { return max_methods_.value_or(default_max_methods_); }

  bool operator==(const Options&) const = default;

  Duration interval = std::chrono::seconds(5);
  Duration deadlock_interval = std::chrono::minutes(1);
  size_t max_series = 64;
  size_t allocation_sample = size_t{512} << 10;
  bytecode::Selection bytecode;
  std::string dir;
  std::string reply;  // a file in which `vmpulse attach` awaits the outcome

 private:
  void ChooseDefaultProbes();
  // Each returns what the value should have been, or nothing if it was taken.
  std::string_view Set(std::string_view name, std::string_view value);
  std::string_view SetProbe(ProbeId probe, std::string_view value);
  std::string_view SetBytecode(std::string_view value);

  std::array<Wish, kProbeCount> wishes_{};
  std::optional<size_t> max_methods_;
  size_t default_max_methods_ = 500;  // or max_series, if that is given
};

}  // namespace vmpulse::jvm

#endif  // VMPULSE_JVM_OPTIONS_H_
