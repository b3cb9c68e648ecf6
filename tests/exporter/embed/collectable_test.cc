// The Collectable, behind a real Exposer.
#include <re2/re2.h>

#include <map>
#include <utility>

#include "exporter/embed/fixture.h"

namespace vmpulse::test {
namespace {

// Without the Exposer's families about itself, which spell NaN in a way of their own.
std::string ExposedAt(int port) {
  std::string text = TextAt(port);
  RE2::GlobalReplace(&text, "(?m)^(# \\w+ )?exposer_.*\n", "");
  return text;
}

// Leaves out the series that change by themselves, and those that are not vmpulse's.
std::map<std::pair<std::string, Labels>, double> Values(const std::string& text) {
  std::map<std::pair<std::string, Labels>, double> values;
  const Samples samples(text);
  for (const auto& [name, labels, value] : samples.all()) {
    if (name.starts_with("vmpulse_process_") || name.starts_with("vmpulse_container_")) continue;
    if (!labels.contains("vm")) continue;
    values[{name, labels}] = std::stod(value);
  }
  return values;
}

TEST(Collectable, GivesAnExposerWhatDumpReadsFromTheFile) {
  const Scratch folder;
  Child vm(Command{"env", "VMPULSE_DIR=" + folder.path(), BuildPath("bin/exposer_vm")});
  const int port = std::stoi(vm.ReadUntil("\n"));
  const std::string file = vm.ReadUntil("\n");
  for (const int round : {1, 2}) {
    vm.Send("");
    vm.ReadUntil("counted\n");
    const std::string text = ExposedAt(port);
    const std::string dumped = Execute(Vmpulse({"dump", file})).output;
    EXPECT_EQ(Values(text), Values(dumped));
    const Samples samples(text);
    EXPECT_EQ(samples.Number("calls_total", {{"vm", "exposing"}, {"kind", "static"}}), 7 * round);
    EXPECT_EQ(samples.Number("pause_seconds_bucket", {{"le", "2.5"}}), 3 * round);
    EXPECT_EQ(samples.Text("own_total"), "1");
    ExpectPromtoolAccepts(text);

    re2::StringPiece rest(dumped);
    for (std::string comment; RE2::FindAndConsume(&rest, "(?m)^(#.*\n)", &comment);) {
      EXPECT_THAT(text, testing::HasSubstr(comment));
    }
  }
  EXPECT_EQ(vm.Wait(), 0);
}

TEST(Collectable, GivesNothingWhenSwitchedOffInTheEnvironment) {
  Child vm(Command{"env", "VMPULSE_ENABLE=0", BuildPath("bin/exposer_vm")});
  const std::string text = ExposedAt(std::stoi(vm.ReadUntil("\n")));
  EXPECT_EQ(Samples(text).Text("own_total"), "1");
  EXPECT_THAT(text, Not(testing::HasSubstr("vmpulse")));
}

}  // namespace
}  // namespace vmpulse::test
