// The manual's examples in Rust and Go, built with its commands against an installed library.
#include <re2/re2.h>

#include "library/packaging/fixture.h"

namespace vmpulse::test {
namespace {

class Languages : public Packaging {
 protected:
  // Builds and runs the example in this file, and returns what it has counted.
  Samples Run(const std::string& file, const std::string& program) const {
    const std::string page = Contents(SourcePath("docs/vm-authors/languages.md"));
    const std::string source = Contents(SourcePath("instrumentation/examples/languages/" + file));
    EXPECT_THAT(page, testing::HasSubstr(source));
    std::string command;
    EXPECT_TRUE(RE2::PartialMatch(page, "```sh\n(.*-o " + program + ".*)\n", &command));
    work_.Write(file, source);
    Install();
    Shell("export GOCACHE='" + CachePath("go") + "'; " + command);
    Shell("LD_LIBRARY_PATH=prefix/lib ./" + program);
    const std::string segment(Trim(Shell("ls $VMPULSE_DIR/*")));
    EXPECT_LE(std::filesystem::file_size(segment), 64 << 10);
    return Samples(OutputOf(Vmpulse({"dump", segment})) + "\n");
  }

  static void ExpectCountsAndACleanExit(const Samples& samples) {
    EXPECT_EQ(samples.Text("vmpulse_interface_calls_total"), "20000");
    EXPECT_EQ(samples.Text("vmpulse_opcode_executions_total", {{"opcode", "loop"}}), "20000");
    EXPECT_EQ(samples.Text("vmpulse_vm_clean_exit"), "1");
  }
};

TEST_F(Languages, RustLinksTheInlineFunctions) {
  const Samples samples = Run("main.rs", "rust-vm");
  ExpectCountsAndACleanExit(samples);
  EXPECT_EQ(samples.Sum("vmpulse_opcode_pairs_total"), 39'999);
  EXPECT_EQ(samples.Text("vmpulse_opcode_adjacent_pairs_total"), "20000");
}

TEST_F(Languages, GoCountsAndEndsCleanly) { ExpectCountsAndACleanExit(Run("main.go", "go-vm")); }

}  // namespace
}  // namespace vmpulse::test
