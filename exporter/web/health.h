// What check-health and the server agree on.
#ifndef VMPULSE_WEB_HEALTH_H_
#define VMPULSE_WEB_HEALTH_H_

#include <string_view>

namespace vmpulse::web {

inline constexpr std::string_view kHealthyReply = "vmpulse is healthy.\n";
inline constexpr std::string_view kStuckReply = "vmpulse is stuck in a scrape.\n";

}  // namespace vmpulse::web

#endif  // VMPULSE_WEB_HEALTH_H_
