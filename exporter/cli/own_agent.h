#ifndef VMPULSE_CLI_OWN_AGENT_H_
#define VMPULSE_CLI_OWN_AGENT_H_

#include <string>

namespace vmpulse::cli {

// The path of the agent that goes with this program: where it is installed, or else where it is
// built.
std::string OwnAgent();

}  // namespace vmpulse::cli

#endif  // VMPULSE_CLI_OWN_AGENT_H_
