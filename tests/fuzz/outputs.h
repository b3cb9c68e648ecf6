// What must be true of all that the exporter makes of some VMs. Each check throws if it is not.
#ifndef VMPULSE_TESTS_FUZZ_OUTPUTS_H_
#define VMPULSE_TESTS_FUZZ_OUTPUTS_H_

#include <string>

#include "model/vm.h"
#include "report/difference.h"
#include "support/samples.h"

namespace vmpulse::test {

// Returns the VM's scrape in the text format, without checking it.
std::string ScrapeText(const Vm& vm);

// Its scrape in both formats and its reports are valid, and a number that is in both is the same in
// both.
Samples CheckVm(const Vm& vm);

// The two are valid as one VM, as two, as their sum, and as the change from one to the other.
void CheckPair(const report::Baseline& earlier, const Vm& later);

}  // namespace vmpulse::test

#endif  // VMPULSE_TESTS_FUZZ_OUTPUTS_H_
