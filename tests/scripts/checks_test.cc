// The scripts that decide whether CI passes or skips a stage, run on a small project of their own.
#include <gmock/gmock.h>

#include <filesystem>
#include <string>

#include "support/child.h"
#include "support/paths.h"
#include "support/scratch.h"

namespace vmpulse::test {
namespace {

using testing::HasSubstr;

class SmallProject : public testing::Test {
 protected:
  SmallProject() {
    std::filesystem::copy(SourcePath("scripts"), project_ / "scripts",
                          std::filesystem::copy_options::recursive);
    project_.Write("scripts/layers.txt",
                   "[base]\nlow\nhigh\n[one] base\ntree/**\n[other] base\naside\n");
    project_.Write("low/a.h", "#include <string>\n");
    project_.Write("high/a.h", "#include \"low/a.h\"\n");
    project_.Write("tree/left/a.h", "#include \"tree/right/a.h\"\n");
    project_.Write("tree/right/a.h", "#include \"high/a.h\"\n");
    project_.Write("aside/a.h", "");
    OutputOf({"git", "init", project_.path()});
  }

  // Returns the errors of scripts/check-layers after a file is added.
  std::string ErrorsWith(const std::string& file, const std::string& text) const {
    project_.Write(file, text);
    const Result result = Execute({project_ / "scripts/check-layers"});
    EXPECT_EQ(result.status, result.errors.empty() ? 0 : 1);
    std::filesystem::remove(project_ / file);
    return result.errors;
  }

  [[nodiscard]] std::string PassMarker() const {
    return OutputOf({"env", "XDG_CACHE_HOME=" + cache_.path(), "bash", "-c",
                     "source $0; pass_marker stage aside", project_ / "scripts/lib/common.sh"});
  }

  Scratch project_;
  Scratch cache_;
};

TEST_F(SmallProject, AnIncludeMayOnlyGoUpTheTable) {
  EXPECT_EQ(ErrorsWith("high/b.cc", "#include \"a.h\"\n#include \"low/a.h\"\n"), "");
  for (const std::string header : {"\"high/a.h\"", "<high/a.h>", "\"../high/a.h\""}) {
    EXPECT_THAT(ErrorsWith("low/b.cc", "\n#include " + header + "\n"),
                HasSubstr("low/b.cc:2: low may not include high/a.h"));
  }
  EXPECT_THAT(ErrorsWith("aside/b.cc", "#include \"tree/left/a.h\"\n"),
              HasSubstr("aside may not include tree/left/a.h"));
}

TEST_F(SmallProject, TwoFoldersOfOneRowMayNotIncludeEachOther) {
  EXPECT_THAT(ErrorsWith("tree/right/b.cc", "#include \"tree/left/a.h\"\n"),
              HasSubstr("tree/right and tree/left include each other"));
}

TEST_F(SmallProject, EveryFolderNeedsARowAndEveryHeaderMustBeFound) {
  EXPECT_THAT(ErrorsWith("low/new/b.cc", ""), HasSubstr("low/new has source files, but no row"));
  EXPECT_THAT(ErrorsWith("low/b.cc", "#include \"gone.h\"\n"), HasSubstr("there is no gone.h"));
}

TEST_F(SmallProject, AStageRunsAgainAfterAnyChangeThatIsNotDeclaredIrrelevant) {
  const std::string first = PassMarker();
  project_.Write("aside/a.h", "changed");
  EXPECT_EQ(PassMarker(), first);
  project_.Write("low/a.h", "changed");
  const std::string second = PassMarker();
  EXPECT_NE(second, first);
  project_.Write("new/file", "");
  EXPECT_NE(PassMarker(), second);
}

}  // namespace
}  // namespace vmpulse::test
