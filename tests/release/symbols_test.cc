// Each library still defines the symbols that it defined in a release.
#include <gtest/gtest.h>

#include <algorithm>
#include <filesystem>

#include "release/releases.h"
#include "support/child.h"

namespace vmpulse::test {
namespace {

using ReleasedSymbols = ReleaseFileTest;

TEST_P(ReleasedSymbols, AreStillDefined) {
  const std::string library = std::filesystem::path(GetParam()).stem();
  const Result nm = Execute({"nm", library.ends_with(".a") ? "--extern-only" : "--dynamic",
                             "--defined-only", "--just-symbols", BuildPath("lib/" + library)});
  ASSERT_EQ(nm.status, 0) << nm.errors;
  const std::vector<std::string> defined = NonEmptyLines(nm.output);
  const std::vector<std::string> released = NonEmptyLines(Text());
  ASSERT_FALSE(released.empty());
  for (const std::string& symbol : released) {
    EXPECT_GT(std::ranges::count(defined, symbol), 0) << library << " has lost " << symbol;
  }
}

INSTANTIATE_TEST_SUITE_P(, ReleasedSymbols, testing::ValuesIn(ReleaseFiles("symbols/")),
                         ReleaseFileTest::Name);

}  // namespace
}  // namespace vmpulse::test
