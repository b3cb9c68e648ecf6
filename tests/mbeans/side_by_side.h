// Has vmpulse and jmx_exporter read the same values of the same MBeans, and compares the results.
#ifndef VMPULSE_TESTS_MBEANS_SIDE_BY_SIDE_H_
#define VMPULSE_TESTS_MBEANS_SIDE_BY_SIDE_H_

#include <chrono>
#include <map>
#include <string>
#include <vector>

#include "mbeans/differences.h"
#include "mbeans/host.h"

namespace vmpulse::test {

struct Comparison {
  ScrapedFamilies ours;
  int dropped = 0;            // series that vmpulse says it has left out
  std::string their_failure;  // why jmx_exporter gave no valid scrape; nothing is compared then
  std::vector<std::string> differences;
};

// java/StillServer.java holds the values still, so they are compared exactly, with no
// margin.
class SideBySide : public Host {
 public:
  // The agent polls at that interval.
  SideBySide(const Program& program, std::chrono::milliseconds interval);

  // Gives the rules to vmpulse and to the release, and returns whether vmpulse has accepted them.
  bool SetRules(Release release, const std::string& text);

  // Starts again if beans come or go meanwhile, since the two may then have seen different ones.
  // The agent reads slow beans outside its polls, and has `patience` to catch up with those.
  Comparison Compare(Release release, std::chrono::seconds patience = std::chrono::seconds(5));

 private:
  Comparison CompareHeld(Release release, std::chrono::seconds patience);
  Reply ScrapeTheirs(Release release);

  std::chrono::milliseconds interval_;
  std::map<Release, ScrapedFamilies> built_in_;  // what each release serves without any rule
};

// Returns the first of the lines, indented, and says how many more there are.
std::string FirstLines(const std::vector<std::string>& lines, size_t count = 20);

}  // namespace vmpulse::test

#endif  // VMPULSE_TESTS_MBEANS_SIDE_BY_SIDE_H_
