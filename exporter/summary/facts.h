// A VM's state and what it lacks, in words.
#ifndef VMPULSE_SUMMARY_FACTS_H_
#define VMPULSE_SUMMARY_FACTS_H_

#include "summary/summary.h"
#include "summary/vm_view.h"

namespace vmpulse::summary {

// Returns a summary without figures and sections. `now` is in seconds since the Unix epoch.
Summary FactsOf(const VmView& view, double now);

}  // namespace vmpulse::summary

#endif  // VMPULSE_SUMMARY_FACTS_H_
