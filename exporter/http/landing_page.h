#ifndef VMPULSE_HTTP_LANDING_PAGE_H_
#define VMPULSE_HTTP_LANDING_PAGE_H_

#include <string>
#include <vector>

#include "model/snapshot.h"
#include "sources/problem.h"

namespace vmpulse::http {

// The HTML page at /, which lists the VMs and what could not be read.
std::string LandingPage(const Snapshot& snapshot, const std::vector<Problem>& problems);

}  // namespace vmpulse::http

#endif  // VMPULSE_HTTP_LANDING_PAGE_H_
