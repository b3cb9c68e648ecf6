#include "cli/own_agent.h"

#include <filesystem>

#include "attach/attach.h"

namespace vmpulse::cli {

std::string OwnAgent() {
  const std::filesystem::path bin = std::filesystem::read_symlink("/proc/self/exe").parent_path();
  const std::filesystem::path installed = bin / VMPULSE_BIN_TO_LIB / attach::kAgentName;
  return (exists(installed) ? installed : bin / "../lib" / attach::kAgentName).lexically_normal();
}

}  // namespace vmpulse::cli
