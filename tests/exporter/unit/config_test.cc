#include <gmock/gmock.h>
#include <re2/re2.h>

#include "cli/flags.h"
#include "config/load.h"
#include "support/paths.h"
#include "support/scratch.h"

namespace vmpulse::test {
namespace {

using std::chrono::seconds;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Optional;

constexpr std::string_view kEverything = R"(web:
  listen_address: ["[::1]:1", ":2"]
log:
  level: warn
  format: json
path:
  segments: [/a, relative]
  perfdata: []
  containers: false
vms:
  grace_period: 1m30s
  series_limit: 010
  rename:
    - match: 'app-(\d+)'
      name: $1
  exclude: tool
families:
  include:
    - jvm_.*
  jvm_names: no
labels:
  zone: 007
)";

class Config : public testing::Test {
 protected:
  config::Settings Load(std::string_view text) {
    return config::Load(folder_.Write("c.yml", text));
  }

  // The message, from the file's name on.
  std::string ErrorOf(std::string_view text) {
    try {
      Load(text);
      return "accepted";
    } catch (const std::runtime_error& error) {
      return std::string(error.what()).substr(folder_.path().size() + 1);
    }
  }

  void ExpectEverything(const std::string& text) {
    const config::Settings settings = Load(text);
    EXPECT_THAT(settings.listen_addresses,
                ElementsAre(ListenAddress{"::1", 1}, config::ListenAddress{"", 2}));
    EXPECT_EQ(settings.log_level, LogLevel::kWarn);
    EXPECT_EQ(settings.log_format, LogFormat::kJson);
    EXPECT_THAT(settings.paths.segments, Optional(ElementsAre("/a", folder_ / "relative")));
    EXPECT_THAT(settings.paths.perfdata, Optional(testing::IsEmpty()));
    EXPECT_EQ(settings.paths.containers, false);
    EXPECT_EQ(settings.vms.grace_period, seconds(90));
    EXPECT_EQ(settings.vms.series_limit, 10);
    EXPECT_EQ(settings.vms.Rename("app-12"), "12");
    EXPECT_FALSE(settings.vms.filter.Accepts("tool"));
    EXPECT_TRUE(settings.families.filter.Accepts("jvm_x"));
    EXPECT_FALSE(settings.families.jvm_names);
    EXPECT_THAT(settings.labels, ElementsAre(testing::Pair("zone", "007")));
  }

  Scratch folder_;
};

TEST_F(Config, EveryKeyIsReadHoweverTheFileWasSaved) {
  const std::string clean(kEverything);
  const auto with_line_ends = [&](const char* end) {
    std::string text = clean;
    RE2::GlobalReplace(&text, "\n", end);
    return text;
  };
  for (const std::string& text :
       {clean, "\xEF\xBB\xBF" + with_line_ends("\r\n"), with_line_ends("  # é: [\n\n# note\n"),
        with_line_ends(" \t\n"), "# note\r" + with_line_ends("\r"), "---\n" + clean + "---\n",
        clean.substr(0, clean.size() - 1)}) {
    SCOPED_TRACE(text);
    ExpectEverything(text);
  }
}

TEST_F(Config, TheShippedFileAnEmptyOneAndEmptySectionsGiveTheDefaults) {
  const config::Settings defaults;
  for (const std::string& text :
       {Contents(SourcePath("config/vmpulse.yml")), std::string(), std::string("# only\n"),
        std::string("vms:\npath:\n  segments:\n")}) {
    const config::Settings settings = Load(text);
    EXPECT_EQ(settings.listen_addresses, defaults.listen_addresses);
    EXPECT_EQ(settings.paths, defaults.paths);
    EXPECT_EQ(settings.vms.grace_period, seconds(300));
    EXPECT_EQ(settings.vms.series_limit, defaults.vms.series_limit);
    EXPECT_TRUE(settings.families.Accepts("jvm_x"));
  }
}

TEST_F(Config, AnUnknownKeyNamesTheLineAndTheKeysThatAreAllowedThere) {
  EXPECT_EQ(ErrorOf("log:\n  level: info\n\nvms:\n  grace_periode: 1m\n"),
            "c.yml:5: vms.grace_periode: unknown key. The keys here are grace_period, "
            "series_limit, rename, include, exclude");
  EXPECT_EQ(ErrorOf("\xEF\xBB\xBF# a\r\nPaths:\r\n"),
            "c.yml:2: Paths: unknown key. The keys here are web, log, path, vms, families, labels, "
            "compatibility");
}

TEST_F(Config, ADuplicateKeyNamesBothLines) {
  EXPECT_EQ(ErrorOf("labels:\n  a: 1\n  b: 2\n  a: 3\n"),
            "c.yml:4: labels.a: duplicate key, first given on line 2");
  EXPECT_EQ(ErrorOf("vms:\nlog:\nvms:\n"), "c.yml:3: vms: duplicate key, first given on line 1");
}

TEST_F(Config, AWrongValueNamesTheLineTheKeyAndTheCause) {
  const std::vector<std::pair<std::string, std::string>> cases = {
      {"vms:\n  grace_period: 300", "vms.grace_period: bad value \"300\": expected a duration"},
      {"vms:\n  grace_period: -1m", "expected a duration"},
      {"vms:\n  grace_period: 999999999d", "expected a duration"},
      {"vms:\n  grace_period:\n\n\nlog:", "vms.grace_period: a value is missing"},
      {"vms:\n  series_limit: 10,000", "expected a whole number"},
      {"vms:\n  series_limit: 0", "expected a whole number"},
      {"vms:\n  include: ['(']", "vms.include: bad value \"(\": missing )"},
      {"vms:\n  include: “shop”", "a curly quote"},
      {"families:\n  include: [jvm_*]", "any text is .*"},
      {"vms:\n  exclude: foo, bar", "write a list as"},
      {"vms:\n  exclude:\n    -foo\n    -bar", "write a list as"},
      {"vms:\n  exclude: foo,bar", "write a list as"},
      {"vms:\n  exclude:\n    – foo\n    – bar", "write a list as"},
      {"vms:\n  exclude: [*.jar]", "needs single quotes"},
      {"vms:\n  exclude: \"sun\\.tools\"", "needs single quotes"},
      {"vms:\n  exclude: \\pL{12}", "too complex"},
      {"vms:\n  exclude: tool\u200b", "an invisible character"},
      {"labels:\n  zone: !env ZONE", "a tag that starts with !"},
      {"web:\n  listen_address: [::1]:10137", "needs single quotes"},
      {"vms:\n  rename: [{match: a}]", "needs both"},
      {"vms:\n  rename: [{match: a, name: $1}]", "number of one of the groups"},
      {"families:\n  jvm_names: maybe", "expected true or false"},
      {"log:\n  level: loud", "expected debug or info or warn or error"},
      {"web:\n  listen_address: 10137", "expected an address"},
      {"web:\n  listen_address: 300.1.1.1:80", "expected an address"},
      {"web:\n  listen_address: localhost:70000", "expected an address"},
      {"path:\n  segments: ~/vms", "~ is not expanded"},
      {"labels:\n  vm: a", "not a usable label name"},
      {"labels:\n  zone: null", "a value is missing"},
      {"labels:\n  zone: [a]", "expected one value"},
      {"labels:\n  zone: caf\xe9", "not valid UTF-8"},
  };
  for (const auto& [text, cause] : cases) {
    EXPECT_THAT(ErrorOf(text), testing::AllOf(testing::StartsWith("c.yml:2: "), HasSubstr(cause)))
        << text;
  }
}

TEST_F(Config, ValuesThatOnlyResembleAnErrorAreAccepted) {
  EXPECT_FALSE(Load("vms:\n  exclude: a{1,2}b{3,}").vms.filter.Accepts("aabbb"));
  EXPECT_FALSE(Load("vms:\n  exclude: 'a,b'").vms.filter.Accepts("a,b"));
  EXPECT_EQ(Load("labels:\n  zone: !!str 7").labels.at("zone"), "7");
  const std::string longest(4096, 'a');
  EXPECT_FALSE(Load("vms:\n  exclude: " + longest).vms.filter.Accepts(longest));
}

TEST_F(Config, WhatIsNotOneYamlMappingIsRefused) {
  EXPECT_THAT(ErrorOf("vms:\n  include: [a\n"), HasSubstr("not valid YAML"));
  EXPECT_THAT(ErrorOf(","), HasSubstr("stray text"));
  EXPECT_THAT(ErrorOf("{vms: } junk"), HasSubstr("c.yml:1: "));
  EXPECT_THAT(ErrorOf("vms:\n---\nlog:\n"),
              HasSubstr("c.yml:3: not valid YAML: stray text or a second document"));
  EXPECT_THAT(ErrorOf("vms:\n  grace_period:5m\n"), HasSubstr("a space after the colon"));
  EXPECT_THAT(ErrorOf("vms:\n\tgrace_period: 5m\n"),
              testing::AllOf(HasSubstr("c.yml:2: not valid YAML"),
                             HasSubstr("Line 2 is indented with a tab")));
  EXPECT_THAT(ErrorOf("log:\n  level:\u00a0warn\n"), HasSubstr("no-break space"));
  EXPECT_THAT(ErrorOf("log:\n  level:\u00a0warn\n  format: json\n"),
              HasSubstr("Line 2 holds a no-break space"));
  EXPECT_THAT(ErrorOf("```yaml\nvms:\n```\n"), HasSubstr("Line 1 is a Markdown code fence"));
  EXPECT_THAT(ErrorOf("labels:\n  zone: \"a\nvms:\n"), HasSubstr("never closed"));
}

TEST_F(Config, FilesBuiltToExhaustTheParserAreRefused) {
  std::string bomb = "labels:\n  a0: &a0 [x, x]\n";
  for (int i = 1; i < 60; ++i) {
    const std::string previous = "*a" + std::to_string(i - 1);
    bomb.append("  a" + std::to_string(i) + ": &a" + std::to_string(i) + " [")
        .append(previous)
        .append(", ")
        .append(previous)
        .append("]\n");
  }
  EXPECT_THAT(ErrorOf(bomb), HasSubstr("aliases expand the file to more than 4 MiB"));
  EXPECT_THAT(ErrorOf("vms: &a\n  rename: *a\n"), HasSubstr("c.yml:2: an alias stands inside"));
  EXPECT_THAT(ErrorOf(std::string(100'000, '[')), HasSubstr("nested more than 32 levels deep"));
  EXPECT_THAT(ErrorOf(std::string(300'000, '#')), HasSubstr("larger than 256 KiB"));
}

TEST_F(Config, FlagsWinOverTheFileAndLeaveTheRestOfIt) {
  const cli::Flags flags{.config_file = folder_.Write("c.yml", kEverything),
                         .listen_addresses = {{"localhost", 3}},
                         .log_level = LogLevel::kDebug,
                         .paths = {.segments = std::vector<std::string>{"/b"}}};
  const config::Settings settings = flags.Resolve();
  EXPECT_THAT(settings.listen_addresses, ElementsAre(ListenAddress{"localhost", 3}));
  EXPECT_EQ(settings.log_level, LogLevel::kDebug);
  EXPECT_THAT(settings.paths.segments, Optional(ElementsAre("/b")));
  EXPECT_EQ(settings.log_format, LogFormat::kJson);
  EXPECT_EQ(settings.paths.containers, false);
}

}  // namespace
}  // namespace vmpulse::test
