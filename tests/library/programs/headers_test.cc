// What a VM's compiler makes of the public headers, with and without VMPULSE_DISABLE.
#include <gmock/gmock.h>

#include <filesystem>

#include "common/text.h"
#include "support/expectations.h"

namespace vmpulse::test {
namespace {

using testing::HasSubstr;

std::string GuideSource(const std::string& name) {
  return Contents(SourcePath("instrumentation/examples/guide/" + name));
}

Command C() { return {"cc", "-xc", "-std=c99", "-pedantic-errors"}; }
Command Cxx() { return {"c++", "-xc++", "-std=c++17", "-pedantic-errors"}; }

Result Compile(const Command& compiler, const Command& options, const std::string& source) {
  return Execute(compiler + Command{"-I", SourcePath("instrumentation/include"), "-"} + options,
                 source);
}

std::string EveryHeader(bool for_cxx) {
  std::string source;
  for (const auto& entry :
       std::filesystem::directory_iterator(SourcePath("instrumentation/include/vmpulse"))) {
    const std::filesystem::path name = entry.path().filename();
    if (name.extension() == ".h" || (for_cxx && name.extension() == ".hpp")) {
      source += "#include <vmpulse/" + name.string() + ">\n";
    }
  }
  return source;
}

TEST(Catalog, TheCompilerChecksLabelsWhetherOrNotCountingIsSwitchedOff) {
  for (const Command& language : {C() + Command{"-Werror=enum-conversion"}, Cxx()}) {
    for (const char* counting : {"-UVMPULSE_DISABLE", "-DVMPULSE_DISABLE"}) {
      const auto compiles = [&](const std::string& statement) {
        const std::string source = EveryHeader(false) + "void f(void) { " + statement + "; }";
        return Compile(language, {"-fsyntax-only", counting}, source).status == 0;
      };
      EXPECT_TRUE(compiles("vmpulse_add(vmpulse_monitor_enters_total(VMPULSE_ENTER_FAST), 1)"));
      EXPECT_FALSE(compiles("vmpulse_monitor_enters_total(VMPULSE_EXIT_FAST)"));
      EXPECT_FALSE(compiles("vmpulse_monitor_enters_total(\"fast\")"));
      EXPECT_FALSE(compiles("vmpulse_monitor_enters_total()"));
      EXPECT_FALSE(compiles("vmpulse_add(vmpulse_monitors_inflated(), 1)"));
    }
  }
}

TEST(SwitchedOff, AProgramCompilesToWhatItWouldWithItsCountingDeleted) {
  const std::string source = GuideSource("interpreter.c");
  std::string deleted;
  for (const std::string_view line : Split(source, "\n")) {
    if (line.find("vmpulse") == std::string_view::npos) deleted += std::string(line) + "\n";
  }
  const auto object = [](const std::string& text) {
    const Scratch folder;
    Compile(C(), {"-O2", "-DVMPULSE_DISABLE", "-c", "-o", folder / "a.o"}, text);
    return Contents(folder / "a.o");
  };
  EXPECT_TRUE(object(source) == object(deleted));
}

TEST(SwitchedOff, NothingNeedsLinkingEvenWithoutOptimisation) {
  const Scratch folder;
  const Scratch segments;
  const std::string typed = R"(int main() {
    vmpulse::DeclareHistogram("h", "", {1, 2}, "k").With("v").Observe(1);
    const vmpulse::Counter counter = vmpulse::DeclareCounter("c_total", "").With();
    counter.Add();
    return counter.Value() == 0 && vmpulse_init("vm") == ENOSYS ? 0 : 1;
  })";
  for (const auto& [language, source] :
       {std::pair{C(), Contents(SourcePath("tests/library/programs/whole_catalog.c"))},
        {C(), GuideSource("collector.c")},
        {C(), GuideSource("events.c")},
        {Cxx(), EveryHeader(true) + typed}}) {
    const Result built =
        Compile(language, {"-DVMPULSE_DISABLE", "-Wall", "-Wextra", "-Werror", "-o", folder / "vm"},
                source);
    ASSERT_EQ(built.status, 0) << built.errors;
    EXPECT_EQ(Execute({"env", "VMPULSE_DIR=" + segments.path(), folder / "vm"}).status, 0);
  }
  EXPECT_THAT(segments.Files(), testing::IsEmpty());
}

TEST(SwitchedOff, IsWhatOtherOperatingSystemsGet) {
  const Scratch folder;
  const std::string source =
      folder.Write("vm.c", EveryHeader(false) + GuideSource("interpreter.c"));
  for (const char* target : {"x86_64-windows-gnu", "aarch64-macos", "x86_64-freebsd"}) {
    const Result built = Execute({"env",
                                  "ZIG_GLOBAL_CACHE_DIR=" + folder.path(),
                                  Zig(),
                                  "cc",
                                  "-target",
                                  target,
                                  "-std=c99",
                                  "-pedantic",
                                  "-Wall",
                                  "-Wextra",
                                  "-Werror",
                                  "-I",
                                  SourcePath("instrumentation/include"),
                                  "-S",
                                  "-Wno-unused-command-line-argument",
                                  "-g0",
                                  "-O2",
                                  source,
                                  "-o",
                                  folder / "vm.s"});
    ASSERT_EQ(built.status, 0) << built.errors;
    EXPECT_THAT(Contents(folder / "vm.s"),
                testing::AllOf(HasSubstr("main"), Not(HasSubstr("vmpulse"))));
  }
}

TEST(Headers, GiveNoWarningInStrictCxxWhetherOrNotCountingIsSwitchedOff) {
  const Scratch folder;
  const std::string source = folder.Write("vm.cc", EveryHeader(true));
  const Command clang = {"env", "ZIG_GLOBAL_CACHE_DIR=" + folder.path(), Zig(), "c++"};
  const Command strict = {"-std=c++17",       "-Wall",
                          "-Wextra",          "-Werror",
                          "-Wold-style-cast", "-Wzero-as-null-pointer-constant"};
  for (const Command& compiler : {Command{"c++"}, clang}) {
    for (const char* counting : {"-UVMPULSE_DISABLE", "-DVMPULSE_DISABLE"}) {
      const Result built = Execute(compiler + strict +
                                   Command{counting, "-I", SourcePath("instrumentation/include"),
                                           "-c", source, "-o", folder / "vm.o"});
      EXPECT_EQ(built.status, 0) << built.errors;
    }
  }
}

}  // namespace
}  // namespace vmpulse::test
