// The switch in the environment.
#ifndef VMPULSE_FORMAT_ENABLED_H_
#define VMPULSE_FORMAT_ENABLED_H_

#include <strings.h>

#include <algorithm>
#include <array>
#include <cstdlib>

namespace vmpulse::segment {

inline bool IsEnabled(bool by_default) {
  const char* setting = secure_getenv("VMPULSE_ENABLE");
  if (setting == nullptr || *setting == '\0') return by_default;
  return std::ranges::none_of(std::array{"0", "false", "no", "off"},
                              [setting](const char* no) { return strcasecmp(setting, no) == 0; });
}

}  // namespace vmpulse::segment

#endif  // VMPULSE_FORMAT_ENABLED_H_
