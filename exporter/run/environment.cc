#include "run/environment.h"

#include <fmt/format.h>
#include <unistd.h>

#include <cerrno>
#include <cstdlib>

#include "common/files.h"
#include "run/jvm_flags.h"

namespace vmpulse::run {
namespace {

constexpr std::string_view kSaveFlag = "-XX:PerfDataSaveFile=";
constexpr size_t kLongestOptionsOfJdk8 = 1023;

void Append(std::string& options, std::string_view option) {
  options += (options.empty() ? "" : " ") + QuoteForJvm(option);
}

// In the name of the saved file, HotSpot replaces %p with the process id and %% with one %.
std::string WithPercentsDoubled(std::string_view path) {
  std::string escaped;
  for (const char c : path) escaped.append(c == '%' ? 2 : 1, c);
  return escaped;
}

std::optional<std::string> WhyNotLoadable(const std::string& agent) {
  if (access(agent.c_str(), R_OK) != 0) return ErrorText(errno);
  const auto cause = WhyNoAgentPath(agent);
  return cause ? std::optional<std::string>(*cause) : std::nullopt;
}

// Whether the user has chosen a file of their own. The flag of an outer `vmpulse run` does not
// count: ours comes later, and so overrides it.
bool SavesPerfDataElsewhere(std::string_view options) {
  const size_t flag = options.rfind(kSaveFlag);
  return flag != std::string_view::npos &&
         options.find(kFolderPrefix, flag) == std::string_view::npos;
}

}  // namespace

std::vector<std::string> PrepareEnvironment(const PrivateFolder& folder, const std::string& agent,
                                            const std::optional<std::string>& agent_options) {
  std::vector<std::string> warnings;
  const char* variable = std::getenv("JAVA_TOOL_OPTIONS");
  const std::string given = variable == nullptr ? "" : variable;
  std::string options = given;

  if (given.find(BaseName(agent)) != std::string::npos) {
    if (agent_options != "") {
      warnings.push_back(fmt::format("{} has no effect: JAVA_TOOL_OPTIONS already loads the agent",
                                     agent_options ? "--agent-options" : "--no-agent"));
    }
  } else if (agent_options) {
    // A JVM refuses to start if it cannot load an agent.
    if (const auto cause = WhyNotLoadable(agent)) {
      warnings.push_back(
          fmt::format("JVMs run without the agent: they could not load {}: {}", agent, *cause));
    } else {
      Append(options, "-agentpath:" + agent + (agent_options->empty() ? "" : "=") + *agent_options);
    }
  }
  // HotSpot removes its hsperfdata as it exits. With this flag it first saves the final values.
  if (!SavesPerfDataElsewhere(given)) {
    Append(options,
           fmt::format("{}{}/%p", kSaveFlag, WithPercentsDoubled(folder.perfdata().string())));
  }
  if (given.size() <= kLongestOptionsOfJdk8 && options.size() > kLongestOptionsOfJdk8) {
    warnings.emplace_back("with the agent, JAVA_TOOL_OPTIONS is so long that JDK 8 will ignore it");
  }
  setenv("JAVA_TOOL_OPTIONS", options.c_str(), 1);
  setenv("VMPULSE_DIR", folder.segments().c_str(), 1);
  setenv("VMPULSE_ENABLE", "1", 1);
  return warnings;
}

}  // namespace vmpulse::run
