// The screen of one VM.
#ifndef VMPULSE_SCREEN_VM_SCREEN_H_
#define VMPULSE_SCREEN_VM_SCREEN_H_

#include "screen/lines.h"
#include "summary/summary.h"

namespace vmpulse::screen {

// Returns at most as many lines as fit. Without `has_charts`, the figures share a line or two.
Lines VmScreen(const summary::Summary& summary, Size size, bool has_charts);

// The same without the line that names the VM, for a caller that has named it already.
Lines VmBody(const summary::Summary& summary, Size size, bool has_charts);

}  // namespace vmpulse::screen

#endif  // VMPULSE_SCREEN_VM_SCREEN_H_
