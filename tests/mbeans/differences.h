// Compares the series that vmpulse and jmx_exporter have made of MBeans.
#ifndef VMPULSE_TESTS_MBEANS_DIFFERENCES_H_
#define VMPULSE_TESTS_MBEANS_DIFFERENCES_H_

#include <map>
#include <string>
#include <vector>

#include "support/samples.h"

namespace vmpulse::test {

struct ScrapedFamily {
  std::string type;
  std::string help;
  std::map<Labels, double> series;
};
using ScrapedFamilies = std::map<std::string, ScrapedFamily>;

// Reads vmpulse's scrape of one VM, without the families and the labels that describe the VM or the
// agent. Throws if the scrape is not valid.
ScrapedFamilies ReadOurs(const std::string& scrape);

// Reads jmx_exporter's scrape, without the families in `built_in`. It changes the labels in the two
// ways in which vmpulse differs on purpose. Throws if the scrape has a bad or repeated series.
ScrapedFamilies ReadTheirs(const std::string& scrape, const ScrapedFamilies& built_in = {});

// Returns a line for each difference in names, types, help, labels or values.
std::vector<std::string> Differences(const ScrapedFamilies& ours, const ScrapedFamilies& theirs);

size_t CountSeries(const ScrapedFamilies& families);

}  // namespace vmpulse::test

#endif  // VMPULSE_TESTS_MBEANS_DIFFERENCES_H_
