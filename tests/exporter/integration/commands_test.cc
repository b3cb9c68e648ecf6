// dump, check-config and --help.
#include <gmock/gmock.h>

#include "support/expectations.h"
#include "support/exporter.h"

namespace vmpulse::test {
namespace {

using testing::HasSubstr;

// The fixtures are copied to where their names are process ids and a lease can tell they are dead.
class Dump : public testing::Test {
 protected:
  Command Files() {
    Command files = {Fixture("segment-v1.vmpulse")};
    for (const std::string jvm : {"jdk08-cms", "jdk11-parallel", "jdk17-g1", "jdk25-zgc"}) {
      files.push_back(folder_.Write("1" + jvm.substr(3, 2), Contents(Fixture(jvm + ".perfdata"))));
    }
    return files;
  }

  Scratch folder_{"/dev/shm"};
};

TEST_F(Dump, MatchesTheGoldenTextWhichPromtoolAccepts) {
  const Result result = Execute(Vmpulse({"dump"}) + Files());
  EXPECT_EQ(result.status, 0);
  EXPECT_EQ(result.errors, "");
  ExpectMatchesFile(result.output, Fixture("golden.prom"));
  ExpectPromtoolAccepts(result.output);
  EXPECT_NO_THROW(Samples{result.output}) << "promtool does not notice a repeated series";
  ExpectValidOpenMetrics(Execute(Vmpulse({"dump", "--format", "openmetrics"}) + Files()).output);
}

TEST_F(Dump, IsTheSameInALocaleWithADecimalComma) {
  const Scratch locales;
  Execute({"localedef", "-i", "de_DE", "-f", "UTF-8", locales / "de_DE.UTF-8"});
  const Command in_german = {"env", "LOCPATH=" + locales.path(), "LC_ALL=de_DE.UTF-8"};
  ASSERT_EQ(Execute(in_german + Command{"locale", "decimal_point"}).output, ",\n");
  EXPECT_EQ(Execute(in_german + Vmpulse({"dump"}) + Files()).output,
            Execute(Command{"env", "LC_ALL=C"} + Vmpulse({"dump"}) + Files()).output);
}

TEST_F(Dump, PrintsWhatItCanAndFailsOnTheRest) {
  const Result result =
      Execute(Vmpulse({"dump", folder_ / "missing", folder_.Write("text", "hello"), folder_.path(),
                       Fixture("segment-v1.vmpulse")}));
  EXPECT_EQ(result.status, 1);
  EXPECT_EQ(Samples(result.output).Text("vmpulse_vm_clean_exit"), "1");
  EXPECT_THAT(result.errors, HasSubstr("missing: it does not exist"));
  EXPECT_THAT(result.errors,
              HasSubstr("text: it is neither a vmpulse segment nor an hsperfdata file"));
  EXPECT_THAT(result.errors, HasSubstr("it is not a regular file"));
}

TEST_F(Dump, TellsApartFilesThatWouldHaveTheSameLabels) {
  const Samples samples(
      Execute(Vmpulse({"dump", Fixture("jdk17-g1.perfdata"), Fixture("jdk08-g1.perfdata")}))
          .output);
  EXPECT_EQ(samples.Select("vmpulse_safepoints_total", {{"pid", "unknown"}}).size(), 2);
}

TEST(Commands, ABadConfigurationStopsEveryCommandWithFileLineAndKey) {
  const Scratch etc;
  const std::string file = etc.Write("c.yml", "vms:\n  series_limt: 5\n");
  for (const Command& arguments : {Command{"check-config", file}, Command{"--config.file", file},
                                   Command{"list", "--config.file", file}}) {
    const Result result = Execute(Vmpulse(arguments));
    EXPECT_EQ(result.status, 1);
    EXPECT_THAT(result.errors,
                HasSubstr(file + ":2: vms.series_limt: unknown key. The keys here are"));
  }
}

TEST(Commands, CheckConfigSaysWhatAGoodFileMeans) {
  const Scratch etc;
  const Result result =
      Execute(Vmpulse({"check-config", etc.Write("c.yml", "vms: {grace_period: 1h}")}));
  EXPECT_EQ(result.status, 0);
  EXPECT_THAT(result.output, testing::ContainsRegex("grace period +3600s"));
}

TEST(Commands, EveryHelpHasAnExample) {
  for (const Command& command : std::vector<Command>{{},
                                                     {"serve"},
                                                     {"list"},
                                                     {"dump"},
                                                     {"check-config"},
                                                     {"check-health"},
                                                     {"install-agent"}}) {
    const Result result = Execute(Vmpulse(command + Command{"--help"}));
    EXPECT_EQ(result.status, 0);
    EXPECT_THAT(result.output, testing::ContainsRegex("Examples?:\n  vmpulse " +
                                                      (command.empty() ? "" : command[0])));
  }
}

TEST(Commands, AMistakeInTheArgumentsIsNamed) {
  const std::vector<std::pair<Command, std::string>> mistakes = {
      {{"lsit"}, "lsit"},
      {{"--log.level", "loud"}, "loud"},
      {{"--web.listen-address", "10137"}, "expected an address"},
      {{"dump"}, "FILE"},
      {{"install-agent"}, "DIR"},
      {{"check-config"}, "FILE"}};
  for (const auto& [arguments, named] : mistakes) {
    const Result result = Execute(Vmpulse(arguments));
    EXPECT_EQ(result.status, 2);
    EXPECT_THAT(result.errors, HasSubstr(named));
  }
}

}  // namespace
}  // namespace vmpulse::test
