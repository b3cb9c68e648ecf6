// Which VMs the arguments of `vmpulse report` stand for.
#include <vmpulse/catalog.h>

#include <filesystem>

#include "exporter/report/reports.h"
#include "support/segments/forked_vm.h"

namespace vmpulse::test {
namespace {

class Subjects : public ReportFixture {
 protected:
  std::unique_ptr<ForkedVm> Live(const char* name, uint64_t enters) {
    auto vm = std::make_unique<ForkedVm>(folder_.path(), [=] {
      vmpulse_init(name);
      Enter(enters);
      Pause();
    });
    vm->AwaitPause();
    return vm;
  }

  void ExpectRefusal(const Command& arguments, int status, const std::string& message) {
    const Result result = Execute(ReportCommand(arguments));
    EXPECT_EQ(result.status, status) << result.errors;
    EXPECT_THAT(result.errors, HasSubstr(message));
    EXPECT_EQ(result.output, "");
  }
};

TEST_F(Subjects, ANameIsAllThatLiveAndAProcessIdIsOne) {
  Record([] { Enter(1000); }, "a");
  const auto first = Live("a", 1);
  const auto second = Live("a", 20);
  const auto other = Live("list", 300);
  EXPECT_EQ(Report({"a"}).FastEnters()["value"], 21);
  EXPECT_EQ(Report({std::to_string(second->pid())}).FastEnters()["value"], 20);
  EXPECT_EQ(Report({"list", "a"}).FastEnters()["value"], 321);
}

TEST_F(Subjects, OfTheDeadANameIsTheLatestHoweverLongAgo) {
  const std::string old = Contents(Record([] { Enter(1); }, "a"));
  std::string older = Contents(Record([] { Enter(2); }, "a"));
  older.replace(40, 16, std::string(16, '\1'));  // it started and ended in 1972
  const Scratch folder;
  const std::string path = folder.Write("1.vmpulse", older);
  std::filesystem::last_write_time(path, std::chrono::file_clock::now() - std::chrono::days(9));
  const Command command = Vmpulse({"report", "a"}) + Searching(folder.path(), folder.path());
  EXPECT_THAT(Execute(command).output, HasSubstr(" 2  100.0%"));
  folder.Write("0.vmpulse", old);
  EXPECT_THAT(Execute(command).output, HasSubstr(" 1  100.0%"));
}

TEST_F(Subjects, WithoutArgumentsEachNameGetsAReport) {
  ExpectRefusal({}, 1, "no VM was found. Searched " + folder_.path());
  Record([] { Enter(5); }, "b");
  const auto live = Live("a", 1);
  const std::string json = Text({"--format", "json"});
  EXPECT_EQ(Parsed(json, 0).FastEnters()["value"], 1);
  EXPECT_EQ(Parsed(json, 1).FastEnters()["value"], 5);
  EXPECT_THAT(Text({}), testing::ContainsRegex("^VM a .*\nVM b "));
}

TEST_F(Subjects, AVmCountsOnceHoweverItIsNamed) {
  const std::string file = Record([] { Enter(5); });
  const std::string copy = files_.Write("copy", Contents(file));
  EXPECT_EQ(Report({"made", file, copy, "made"}).FastEnters()["value"], 5);
}

TEST_F(Subjects, AProgramInTheCurrentFolderDoesNotHideItsVm) {
  const std::string file = Record([] { Enter(5); });
  files_.Write("made", "#!/bin/sh\n");
  files_.Write("saved", Contents(file));
  for (const char* word : {"made", "saved"}) {
    const Result result = Execute(Command{"env", "-C", files_.path()} + ReportCommand({word}));
    EXPECT_THAT(result.output, HasSubstr(" 5  100.0%")) << result.errors;
  }
}

TEST_F(Subjects, MistakesAreNamedAndNoPartialSumIsShown) {
  const std::string file = Record([] { Enter(5); });
  ExpectRefusal({file, "nobody"}, 1, "\"nobody\" is neither");
  ExpectRefusal({file, files_ / "gone"}, 1, "cannot read " + files_ / "gone");
  ExpectRefusal({file, files_.Write("cut", Contents(file).substr(0, 400))}, 1, "truncated");
  ExpectRefusal({file, "--since", files_.Write("text", "hello")}, 1, "neither a vmpulse segment");
  ExpectRefusal({file, "--interval", "1h"}, 1, "needs a VM that is running");
  ExpectRefusal({file, "--interval", "10"}, 2, "with its unit");
  ExpectRefusal({file, "--interval", "0s"}, 2, "at least 1ms");
  ExpectRefusal({file, "--interval", "1s", "--since", file}, 2, "excludes");
  ExpectRefusal({file, "--format", "xml"}, 2, "xml");
}

}  // namespace
}  // namespace vmpulse::test
