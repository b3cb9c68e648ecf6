// The environment variable VMPULSE_ENABLE, which the library, the agent and the embedded server
// obey.
#ifndef VMPULSE_COMMON_ENABLED_H_
#define VMPULSE_COMMON_ENABLED_H_

#include <strings.h>

#include <algorithm>
#include <array>
#include <cstdlib>

namespace vmpulse::segment {

// Returns `by_default` if the variable is unset or empty.
inline bool IsEnabled(bool by_default) {
  const char* setting = secure_getenv("VMPULSE_ENABLE");
  if (setting == nullptr || *setting == '\0') return by_default;
  return std::ranges::none_of(std::array{"0", "false", "no", "off"},
                              [setting](const char* no) { return strcasecmp(setting, no) == 0; });
}

}  // namespace vmpulse::segment

#endif  // VMPULSE_COMMON_ENABLED_H_
