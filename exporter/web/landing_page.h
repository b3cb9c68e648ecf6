#ifndef VMPULSE_WEB_LANDING_PAGE_H_
#define VMPULSE_WEB_LANDING_PAGE_H_

#include <string>
#include <vector>

#include "formats/read_error.h"
#include "model/snapshot/snapshot.h"

namespace vmpulse::web {

// The HTML page at /, which lists the VMs and what could not be read.
std::string LandingPage(const Snapshot& snapshot, const std::vector<PathError>& errors);

}  // namespace vmpulse::web

#endif  // VMPULSE_WEB_LANDING_PAGE_H_
