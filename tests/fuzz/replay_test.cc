// The fuzzers' seeds and findings, through their targets.
#include <gmock/gmock.h>

#include "fuzz/pieces.h"
#include "fuzz/seeds.h"
#include "fuzz/targets.h"
#include "support/paths.h"
#include "support/segments/render.h"

namespace vmpulse::test {
namespace {

void Replay(const std::string& name, void (&target)(std::string_view)) {
  const Seeds seeds = SeedsOf(name, SourcePath("tests"));
  EXPECT_GE(seeds.size(), 5);
  for (const auto& [seed, bytes] : seeds) EXPECT_NO_THROW(target(bytes)) << seed;
}

TEST(FuzzReplay, Segments) { Replay("segment", FuzzSegment); }
TEST(FuzzReplay, PerfData) { Replay("perfdata", FuzzPerfData); }
TEST(FuzzReplay, Options) { Replay("options", FuzzOptions); }
TEST(FuzzReplay, Rules) { Replay("rules", FuzzRules); }

// A file that is refused passes every check, so such a seed would test next to nothing.
TEST(FuzzReplay, EverySeedIsReadable) {
  for (const auto& [name, kind] :
       {std::pair("segment", kSegmentFile), {"perfdata", kPerfDataFile}}) {
    for (const auto& [seed, bytes] : SeedsOf(name, SourcePath("tests"))) {
      for (const std::string& file : kind.Files(bytes)) {
        EXPECT_EQ(ReasonFor(file), "readable") << seed;
      }
    }
  }
}

}  // namespace
}  // namespace vmpulse::test
