// The portable agent's C++ runtime is built for glibc, and yaml-cpp uses its streams. The fake JVM
// of the agent's own musl test never gets as far as a rule file, so this runs the same objects
// there.
#include <gmock/gmock.h>

#include "support/child.h"
#include "support/paths.h"
#include "support/scratch.h"

namespace vmpulse::test {
namespace {

constexpr const char* kParserLibrary = R"(
#include <cstdio>
#include <stdexcept>
#include "mbean_rules/rule_file.h"
extern "C" void parse(const char* text) {
  try {
    puts(vmpulse::mbean_rules::ParseRuleFile("r.yml", text).rules[0].value->c_str());
  } catch (const std::runtime_error& error) {
    puts(error.what());
  }
})";

constexpr const char* kParserHost = R"(
#include <dlfcn.h>
#include <stdio.h>
int main(int argc, char** argv) {
  void* library = dlopen(argv[1], RTLD_NOW);
  if (library == NULL) return puts(dlerror());
  for (int i = 2; i < argc; ++i) ((void (*)(const char*))dlsym(library, "parse"))(argv[i]);
})";

TEST(PortableParser, ReadsAndRefusesFilesUnderMusl) {
  const Scratch folder;
  const std::string library = folder / "parser.so";
  Command build = {BuildPath("portable/zig-c++"), "-O2", "-g0", "-std=c++20", "-fPIC", "-shared"};
  build = build + Command{"-I" + SourcePath("instrumentation"),
                          "-I" + SourcePath("instrumentation/include"),
                          "-o",
                          library,
                          folder.Write("parser.cc", kParserLibrary),
                          "-Wl,--gc-sections,--version-script=" +
                              folder.Write("map", "{ global: parse; local: *; };")};
  for (const std::string name : {"mbean_rules", "yaml", "yaml_cpp", "common"}) {
    build.push_back(BuildPath("portable/build/lib/libvmpulse_" + name + ".a"));
  }
  // Without the scripts' cache, Zig would first build its C++ runtime again.
  OutputOf(Command{"env", "ZIG_GLOBAL_CACHE_DIR=" + CachePath("zig-output")} + build);
  OutputOf({"patchelf", "--remove-needed", "ld-linux-x86-64.so.2", "--remove-needed",
            "ld-linux-aarch64.so.1", library});
  OutputOf({"musl-gcc", "-o", folder / "host", folder.Write("host.c", kParserHost)});

  const Result result =
      Execute({folder / "host", library, "%YAML 1.1\n---\nrules: [{pattern: a, value: 15e9}]",
               "%YAML x\n---\n", R"(a: "\ud800")"});
  EXPECT_EQ(result.status, 0);
  EXPECT_THAT(result.output, testing::MatchesRegex("1.5E10\n"
                                                   "r.yml:1: not valid YAML: bad YAML version\n"
                                                   "r.yml:1: not valid YAML: invalid unicode.*"));
}

}  // namespace
}  // namespace vmpulse::test
