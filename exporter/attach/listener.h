// HotSpot's attach listener: a socket in the JVM's temporary folder, which it opens when asked to.
#ifndef VMPULSE_ATTACH_LISTENER_H_
#define VMPULSE_ATTACH_LISTENER_H_

#include <string>

#include "attach/target.h"
#include "common/unique_fd.h"

namespace vmpulse::attach {

// Both throw std::runtime_error. `tmp` is the JVM's temporary folder.
UniqueFd Connect(const Target& target, int tmp);

// `agent` is a path as the JVM sees it.
void LoadAgent(const Target& target, UniqueFd connection, const std::string& agent,
               const std::string& options);

}  // namespace vmpulse::attach

#endif  // VMPULSE_ATTACH_LISTENER_H_
