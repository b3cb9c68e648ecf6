// .ci/run, in a project whose scripts only pretend to be the stages.
#include <gmock/gmock.h>

#include <filesystem>
#include <string>

#include "support/child.h"
#include "support/paths.h"
#include "support/scratch.h"

namespace vmpulse::test {
namespace {

using testing::HasSubstr;

class CiRun : public testing::Test {
 protected:
  CiRun() {
    for (const char* file : {".ci/run", "scripts/lib/common.sh", "scripts/lib/failed_tests.awk"}) {
      project_.Write(file, Contents(SourcePath(file)));
    }
    for (const char* name :
         {"bench", "lint", "sanitize", "test", "test-arm64", "test-deploy", "test-jdks"}) {
      SetStage(name, "seq 5000");
    }
  }

  void SetStage(const std::string& name, const std::string& commands) const {
    std::filesystem::permissions(project_.Write("scripts/" + name, "#!/bin/sh\n" + commands),
                                 std::filesystem::perms::owner_all);
  }

  // Makes the stage run CTest on the given CTestTestfile.cmake.
  void SetTests(const std::string& stage, const std::string& tests) const {
    project_.Write(stage + "/CTestTestfile.cmake", tests);
    SetStage(stage, "ctest --output-on-failure --parallel 3 --test-dir " + project_ / stage);
  }

  // Returns the last 10 KB of the output.
  [[nodiscard]] std::string EndOfRun(int expected_status) const {
    const Result result = Execute({"sh", "-c", "bash \"$0\" 2>&1", project_ / ".ci/run"});
    EXPECT_EQ(result.status, expected_status);
    return result.output.substr(result.output.size() - 10'000);
  }

  Scratch project_;
};

TEST_F(CiRun, PassesAndReportsNoErrorIfEveryStagePasses) {
  EXPECT_THAT(EndOfRun(0), AllOf(HasSubstr("passed  scripts/test\n"), Not(HasSubstr("Errors"))));
}

TEST_F(CiRun, EndsWithEachFailedTestAndWithTheLastLinesOfAnyOtherFailedStage) {
  SetTests("test", R"(
      add_test(Good.One echo fine)
      add_test(Wordy.One sh -c "echo the cause; seq 100000; echo the last word; false")
      add_test(Killed.One sh -c "echo about to die; kill -KILL $$")
      add_test(Skipped.One false)
      set_tests_properties(Skipped.One PROPERTIES SKIP_RETURN_CODE 1))");
  SetStage("lint", "seq 5000; echo a.cc is not formatted >&2; false");
  const std::string end = EndOfRun(1);
  for (const char* part : {"Errors of scripts/test\n", "\nWordy.One: Failed", "\nthe cause\n1\n",
                           "\n100000\nthe last word\n", "\nKilled.One: Exception",
                           "\nabout to die\n", "\n5000\na.cc is not formatted\n",
                           "FAILED  scripts/test\n", "passed  scripts/test-arm64"}) {
    EXPECT_THAT(end, HasSubstr(part));
  }
  EXPECT_THAT(end, Not(testing::ContainsRegex("Good|fine|Skipped")));
}

TEST_F(CiRun, ManyFailedTestsAreAllNamedAndLeaveRoomForTheNextStage) {
  SetTests("test", R"(
      foreach(number RANGE 1 30)
        add_test(Bad.${number} sh -c "seq --format=%0300g 50; false")
      endforeach())");
  SetTests("test-jdks", "add_test(Later.One false)");
  const std::string end = EndOfRun(1);
  for (int number = 1; number <= 30; ++number) {
    EXPECT_THAT(end, HasSubstr("\nBad." + std::to_string(number) + ": Failed"));
  }
  EXPECT_THAT(end, HasSubstr("\nLater.One: Failed"));
}

}  // namespace
}  // namespace vmpulse::test
