// The screen that lists the VMs.
#ifndef VMPULSE_SCREEN_LIST_SCREEN_H_
#define VMPULSE_SCREEN_LIST_SCREEN_H_

#include <optional>
#include <span>
#include <vector>

#include "screen/lines.h"
#include "summary/summary.h"

namespace vmpulse::screen {

// Puts VMs in trouble first, then those with notable rows, and those that have exited last. Among
// equals, those that use the most CPU come first.
void SortForList(std::vector<summary::Summary>& summaries);

// The list scrolls to show the selected VM. Below it are the notable rows.
Lines ListScreen(std::span<const summary::Summary> summaries, Size size,
                 std::optional<size_t> selected);

}  // namespace vmpulse::screen

#endif  // VMPULSE_SCREEN_LIST_SCREEN_H_
