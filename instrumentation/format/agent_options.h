// The options that the JVM agent takes. The agent, the help of `vmpulse attach` and the tests all
// read these tables, which need neither a JDK nor the agent's code.
#ifndef VMPULSE_FORMAT_AGENT_OPTIONS_H_
#define VMPULSE_FORMAT_AGENT_OPTIONS_H_

#include <algorithm>
#include <array>
#include <cstddef>
#include <string>

namespace vmpulse::jvm {

enum class ProbeMode {
  kOff,
  kAuto,  // The probe runs if the JVM supports it, and otherwise stays off without an error.
  kOn,    // The user named the probe, so it is an error if it cannot run.
};

// What a probe uses beyond JVMTI and JNI, which decides when it may start. One that runs Java code
// needs free memory. One that relies on how the JDK works inside needs a JDK that is known.
enum class ProbeUses { kJvmtiOnly, kJava, kInternals, kJavaAndInternals };

struct ProbeSpec {
  const char* name;
  ProbeMode default_mode;
  ProbeUses uses;
  const char* help;

  [[nodiscard]] constexpr bool RunsJava() const {
    return uses == ProbeUses::kJava || uses == ProbeUses::kJavaAndInternals;
  }
  [[nodiscard]] constexpr bool UsesInternals() const {
    return uses == ProbeUses::kInternals || uses == ProbeUses::kJavaAndInternals;
  }
};

// A constant for each probe, such as probe::gc.
namespace probe {
#define VMPULSE_PROBE(name, mode, uses, factory, help) \
  inline constexpr ProbeSpec name{#name, ProbeMode::mode, ProbeUses::uses, help};
#include "format/agent_probes.def"
#undef VMPULSE_PROBE
}  // namespace probe

inline constexpr std::array kProbes = {
#define VMPULSE_PROBE(name, mode, uses, factory, help) probe::name,
#include "format/agent_probes.def"
#undef VMPULSE_PROBE
};

// An option that is not the name of a probe.
struct SettingSpec {
  const char* name;
  const char* shown_value;  // The default, or a placeholder in capitals.
  const char* help;
};

inline constexpr auto kSettings = std::to_array<SettingSpec>({
    {"probes", "default", "Sets every probe at once: none or default"},
    {"interval", "5s", "The time between polls"},
    {"deadlock_interval", "1m", "The time between searches for deadlocks"},
    {"app", "PACKAGES", "The application's own packages; by default, that of its main class"},
    {"work_waits", "NAMES", "Packages, classes or methods whose waits count as resource waits"},
    {"idle_waits", "NAMES",
     "Packages, classes or methods whose waits never do, nor as blocked threads"},
    {"stack_budget", "1%", "The share of one core that the agent may spend on reading stacks"},
    {"max_series", "64", "How many classes, sites or libraries get a series in a family"},
    {"max_methods", "500", "How many methods get series when bytecodes are counted"},
    {"allocation_sample", "512k", "The mean number of bytes between allocation samples"},
    {"mbeans_interval", "15s", "The least time between polls of MBeans"},
    {"mbeans_max_series", "150000", "How many series MBeans may give"},
    {"mbeans_server", "wait", "If the application has no MBean server yet: wait or create"},
    {"newest_jdk", "27", "The newest JDK on which the probes that rely on its internals run"},
    {"dir", "FOLDER", "Where the agent writes its segment"},
});

// Returns the list of probes and settings for a command's help. Each line ends in a newline.
inline std::string OptionsHelp() {
  const auto row = [](std::string option, const char* help) {
    constexpr size_t kColumn = 26;
    option.resize(std::max(option.size() + 1, kColumn), ' ');
    return "  " + option + help + "\n";
  };
  std::string text = "Probes, each as NAME or NAME=off. Those with * are off by default:\n";
  for (const ProbeSpec& spec : kProbes) {
    const char* mark = spec.default_mode == ProbeMode::kOff ? " *" : "";
    text += row(std::string(spec.name) + mark, spec.help);
  }
  text += "Settings, with their defaults:\n";
  for (const SettingSpec& spec : kSettings) {
    text += row(std::string(spec.name) + "=" + spec.shown_value, spec.help);
  }
  return text;
}

}  // namespace vmpulse::jvm

#endif  // VMPULSE_FORMAT_AGENT_OPTIONS_H_
