// The environment that makes a command's VMs count, and write their files to the private folder.
#ifndef VMPULSE_RUN_ENVIRONMENT_H_
#define VMPULSE_RUN_ENVIRONMENT_H_

#include <optional>
#include <string>
#include <vector>

#include "run/private_folder.h"

namespace vmpulse::run {

// Changes this process's environment, for the command to inherit. Returns warnings.
// If `agent_options` is nullopt, the agent is not added.
std::vector<std::string> PrepareEnvironment(const PrivateFolder& folder, const std::string& agent,
                                            const std::optional<std::string>& agent_options);

}  // namespace vmpulse::run

#endif  // VMPULSE_RUN_ENVIRONMENT_H_
