// What the installed libraries export, and what they need.
#include <fmt/format.h>
#include <re2/re2.h>

#include <set>

#include "library/packaging/fixture.h"

namespace vmpulse::test {
namespace {

using Names = std::set<std::string>;

class Symbols : public Packaging {
 protected:
  Symbols() { Install(); }

  // The external functions and variables that the C headers in a folder declare, as GCC sees them.
  Names Declared(const std::string& folder, const std::string& flags = "") const {
    const std::string text =
        Shell(fmt::format("find '{}' -name '*.h' | sed 's|.*/include/\\(.*\\)|#include <\\1>|' | "
                          "awk '{{ print /detail/, $0 }}' | sort | cut -c3- >all.c; "
                          "cc -Iprefix/include {} -fsyntax-only -aux-info functions all.c; "
                          "cat functions; "
                          "cc -Iprefix/include -E all.c | grep '^extern __thread'",
                          SourcePath(folder), flags));
    Names names;
    re2::StringPiece rest(text);
    const RE2 declaration(R"(extern [\w *]*?\b(vmpulse_\w+) (?:\(|__attribute__))");
    for (std::string name; RE2::FindAndConsume(&rest, declaration, &name);) names.insert(name);
    return names;
  }

  Names Exported(const std::string& library) const {
    const std::string text = Shell("nm --dynamic --defined-only -j " + library);
    const auto names = Split(text, "\n");
    return {names.begin(), names.end()};
  }
};

TEST_F(Symbols, TheSharedLibraryExportsWhatItsHeadersDeclareAndNeedsOnlyLibc) {
  const Names declared = Declared("instrumentation/include", "-DVMPULSE_INLINE=");
  EXPECT_THAT(declared, testing::IsSupersetOf({"vmpulse_add", "vmpulse_count_opcode",
                                               "vmpulse_init", "vmpulse_thread_shard_v1"}));
  EXPECT_EQ(Exported("prefix/lib/libvmpulse.so"), declared);
  EXPECT_EQ(Needed("prefix/lib/libvmpulse.so"), "libc.so.6\n");
}

TEST_F(Symbols, AllOfTheStaticLibraryLinksFromCAndExportsNothing) {
  Shell("cc -shared -Wl,-z,defs,--whole-archive prefix/lib/libvmpulse.a -Wl,--no-whole-archive");
  EXPECT_THAT(Exported("a.out"), testing::IsEmpty());
}

TEST_F(Symbols, TheLibraryForEmbeddingExportsWhatItsHeadersDeclareAndBringsNoCxxRuntime) {
  Names declared = Declared("exporter/embed/include");
  for (const std::string& name : Declared("instrumentation/include")) declared.erase(name);
  EXPECT_THAT(declared, testing::Contains("vmpulse_serve_stop"));
  EXPECT_EQ(Exported("prefix/lib/libvmpulse_embed.so"), declared);
  const std::string needed = Needed("prefix/lib/libvmpulse_embed.so");
  EXPECT_THAT(Split(needed, " \n"),
              testing::Each(testing::MatchesRegex("(libdeflate|libm|libc|ld-linux.*)[.]so.*")));
}

}  // namespace
}  // namespace vmpulse::test
