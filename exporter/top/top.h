// The two ways in which `vmpulse top` runs.
#ifndef VMPULSE_TOP_TOP_H_
#define VMPULSE_TOP_TOP_H_

#include <chrono>
#include <optional>
#include <string>

#include "top/observer.h"

namespace vmpulse::top {

inline constexpr std::chrono::seconds kDefaultInterval(2);

// Takes the terminal until the user quits. The observer must have been read once.
void RunLive(Observer& observer, std::chrono::milliseconds interval);

// Waits and reads again. Without an interval, it also waits a while for each agent's next poll.
void WatchOnce(Observer& observer, std::optional<std::chrono::milliseconds> interval);

// Returns one screen of at most 40 lines.
std::string OneScreen(const Observer& observer, size_t columns);

}  // namespace vmpulse::top

#endif  // VMPULSE_TOP_TOP_H_
