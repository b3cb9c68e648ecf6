// The HTML of a VM's page.
#ifndef VMPULSE_WEB_VM_PAGE_H_
#define VMPULSE_WEB_VM_PAGE_H_

#include <string>
#include <string_view>

#include "summary/summary.h"

namespace vmpulse::web {

std::string VmPage(const summary::Summary& summary);

// Returns a page like that for the VMs of one name, with other HTML in place of the summary.
std::string LivePage(const std::string& name, std::string_view contents);

// The script that keeps such a page up to date, by asking for it again.
extern const std::string_view kLiveScript;

}  // namespace vmpulse::web

#endif  // VMPULSE_WEB_VM_PAGE_H_
