// What makes the VMs under a command count, and in the right place.
#ifndef VMPULSE_RUN_ENVIRONMENT_H_
#define VMPULSE_RUN_ENVIRONMENT_H_

#include <optional>
#include <string>
#include <vector>

#include "run/private_folder.h"

namespace vmpulse::run {

// Changes this process's environment, for the command to inherit. Returns warnings.
// Without `agent_options`, not even empty ones, the agent is not added.
std::vector<std::string> PrepareEnvironment(const PrivateFolder& folder, const std::string& agent,
                                            const std::optional<std::string>& agent_options);

}  // namespace vmpulse::run

#endif  // VMPULSE_RUN_ENVIRONMENT_H_
