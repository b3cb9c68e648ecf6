// Other projects build against the library, by the very lines that the manual gives.
#include <fmt/format.h>
#include <re2/re2.h>

#include "library/packaging/fixture.h"

namespace vmpulse::test {
namespace {

using testing::HasSubstr;

// The first block of code after a heading.
std::string Snippet(const std::string& page, const std::string& heading) {
  const std::string text = Contents(SourcePath("docs/vm-authors/" + page));
  const size_t fence = text.find("```", text.find("# " + heading + "\n"));
  if (fence == std::string::npos) throw std::runtime_error("no code under " + heading);
  const size_t start = text.find('\n', fence) + 1;
  return text.substr(start, text.find("```", start) - start);
}

// A program for each target, named after it.
std::string ProgramsOf(const std::string& source, const std::vector<std::string>& targets) {
  std::string text;
  for (const std::string& target : targets) {
    text +=
        fmt::format("add_executable({0} {1})\ntarget_link_libraries({0} PRIVATE vmpulse::{0})\n",
                    target, source);
  }
  return text;
}

constexpr const char* kLoadedVm =
    "add_executable(loader loader.c)\nadd_library(vm MODULE myvm.c loaded.c)\n"
    "target_link_libraries(vm PRIVATE vmpulse::static)\n";

// Without this option, the compiler would not warn about an installed header.
std::string Build(const std::string& options = "") {
  return "cmake -B build -DCMAKE_NO_SYSTEM_FROM_IMPORTED=ON " + options + "; cmake --build build";
}

class Consumers : public Packaging {
 protected:
  void ExpectNothingLeft(const std::string& program) const {
    EXPECT_EQ(Shell(program), "");
    EXPECT_THAT(Shell("nm " + program + "; readelf -d " + program), Not(HasSubstr("vmpulse")));
  }

  // Runs one of the examples of embedding, as built.
  void ExpectServes(const std::string& program) const {
    Child vm(Command{"env", "VMPULSE_LISTEN_ADDRESS=127.0.0.1:0",
                     "LD_LIBRARY_PATH=" + (work_ / "prefix/lib"), work_ / program, "127.0.0.1:0"});
    vm.AwaitError("\n");
    const std::string said = vm.Errors();
    ASSERT_THAT(said, testing::StartsWith("serving on port "));
    const std::string url =
        fmt::format("http://127.0.0.1:{}/metrics", Trim(said.substr(said.rfind(' '))));
    vm.Send("one\ntwo");
    const RE2 two_lines("\nmyvm_lines_total{[^}]*} 2\n");
    EXPECT_TRUE(
        Eventually([&] { return RE2::PartialMatch(HttpClient().Request(url).body, two_lines); }));
    EXPECT_EQ(vm.Wait(), 0);
  }
};

TEST_F(Consumers, AProjectInPlainCFindsEachTarget) {
  Install();
  work_.Write("CMakeLists.txt", Snippet("linking.md", "CMake") +
                                    ProgramsOf("myvm.c", {"shared", "static", "disabled"}) +
                                    kLoadedVm);
  Shell(Build());
  ExpectCounts("build/loader build/libvm.so");
  for (const char* program : {"build/myvm", "build/shared", "build/static"}) ExpectCounts(program);
  EXPECT_EQ(Needed("build/myvm"), "libvmpulse.so.0 libc.so.6\n");
  EXPECT_EQ(Needed("build/shared"), "libvmpulse.so.0 libc.so.6\n");
  EXPECT_EQ(Needed("build/static"), "libc.so.6\n");
  ExpectNothingLeft("build/disabled");
}

TEST_F(Consumers, AProjectInCxxFindsBothLibraries) {
  Install();
  work_.Write("CMakeLists.txt",
              "cmake_minimum_required(VERSION 3.21)\nproject(myvm CXX)\n"
              "find_package(vmpulse REQUIRED)\n" +
                  ProgramsOf("myvm.cc", {"shared", "static"}));
  Shell(Build());
  ExpectCounts("build/shared");
  ExpectCounts("build/static");
}

TEST_F(Consumers, FindPackageRefusesALaterVersionAndAMissingComponent) {
  Install();
  Shell("rm prefix/lib/cmake/vmpulse/*embed*");
  for (const auto& [request, complaint] :
       {std::pair("99", "version"), {"COMPONENTS embed", "has no vmpulse::embed"}}) {
    work_.Write("CMakeLists.txt", fmt::format("cmake_minimum_required(VERSION 3.21)\n"
                                              "project(myvm C)\nfind_package(vmpulse {} REQUIRED)",
                                              request));
    EXPECT_THAT(Shell("! cmake -B build 2>&1"), HasSubstr(complaint));
  }
}

TEST_F(Consumers, PkgConfigLinksCAndCxxToBothLibraries) {
  Install();
  Shell(Snippet("linking.md", "pkg-config"));
  ExpectCounts("LD_LIBRARY_PATH=prefix/lib ./myvm");
  ExpectCounts("./myvm-static");
  ExpectCounts("./myvm-alone");
  EXPECT_EQ(Needed("myvm"), "libvmpulse.so.0 libc.so.6\n");
  EXPECT_EQ(Needed("myvm-static"), "libc.so.6\n");
  for (const std::string package : {"vmpulse", "vmpulse-static"}) {
    Shell("c++ $CXXFLAGS myvm.cc $(pkg-config --cflags --libs " + package + ")");
    ExpectCounts("LD_LIBRARY_PATH=prefix/lib ./a.out");
  }
}

TEST_F(Consumers, AVmWithManyThreadLocalsLoadsAndOnlyAStaticCopyInItPaysForACall) {
  Install();
  Shell("cc loader.c -o loader");
  for (const std::string package : {"vmpulse", "vmpulse-static"}) {
    const std::string flags = " $(pkg-config --cflags --libs " + package + ")";
    Shell("cc -O2 -shared -fPIC myvm.c loaded.c -o libvm.so" + flags);
    ExpectCounts("LD_LIBRARY_PATH=prefix/lib ./loader ./libvm.so");
    const auto calls = testing::ContainsRegex("TLSGD|TLSDESC");
    EXPECT_THAT(Shell("cc -O2 -c myvm.c" + flags + "; readelf -Wr myvm.o"), Not(calls));
    EXPECT_EQ(
        testing::Value(Shell("cc -O2 -c -fPIC myvm.c" + flags + "; readelf -Wr myvm.o"), calls),
        package == "vmpulse-static");
  }
}

// This is a debug build, in which the standard headers would bring in a C++ runtime. It also has a
// flag that would remove the checks for NaN.
TEST_F(Consumers, ACopyOfTheFolderAloneBuildsInsideAProjectInC) {
  Shell("cp -r '" + SourcePath("instrumentation") + "' vmpulse");
  work_.Write("CMakeLists.txt", Snippet("linking.md", "As a subdirectory") +
                                    ProgramsOf("myvm.c", {"shared"}) + kLoadedVm);
  Shell(
      "CXXFLAGS=-ffast-math cmake -B build -DCMAKE_BUILD_TYPE=Debug "
      "-DCMAKE_CXX_VISIBILITY_PRESET=hidden");
  for (const std::string target : {"myvm", "shared", "loader", "vm"}) {
    Shell("cmake --build build -j2 -t " + target);
  }
  Shell("cmake --install build --prefix prefix");
  ExpectCounts("build/loader build/libvm.so");
  ExpectCounts("build/myvm");
  ExpectCounts("build/shared");
  EXPECT_EQ(Needed("build/myvm"), "libc.so.6\n");
  EXPECT_FALSE(std::filesystem::exists(work_ / "prefix"));
}

// The compiler is still this system's, so the programs can run.
TEST_F(Consumers, OnAnotherSystemTheSameTargetsAreHeadersThatDoNothing) {
  const std::string system = "-DCMAKE_SYSTEM_NAME=FreeBSD";
  const std::string programs = ProgramsOf("myvm.c", {"shared", "static"});
  Shell("cp -r '" + SourcePath("instrumentation") + "' vmpulse");
  work_.Write("CMakeLists.txt", Snippet("linking.md", "As a subdirectory") + programs);
  Shell(Build(system));
  for (const char* name : {"build/myvm", "build/shared", "build/static"}) ExpectNothingLeft(name);

  Shell(fmt::format("rm -r build; cmake -S '{}' -B whole {}; cmake --install whole --prefix prefix",
                    SourcePath(""), system));
  work_.Write("CMakeLists.txt", Snippet("embedding.md", "With CMake"));
  Shell(Build(system) + "; cc $CFLAGS myvm.c $(pkg-config --cflags --libs vmpulse)");
  ExpectNothingLeft("./a.out");
  EXPECT_THAT(Shell("build/myvm </dev/null 2>&1"), HasSubstr("not implemented"));
}

TEST_F(Consumers, ASharedCopyAndAStaticOneInOneProcessBothCount) {
  Install();
  work_.Write("both.c", "int part(void); int other(void); int main(void) { part(); other(); }");
  Shell(
      "cc -shared -fPIC -Dmain=part myvm.c $(pkg-config --cflags --libs vmpulse-static) -o part.so;"
      "cc -c -Dmain=other myvm.c $(pkg-config --cflags vmpulse);"
      "cc both.c myvm.o $(pkg-config --libs vmpulse) ./part.so; LD_LIBRARY_PATH=prefix/lib "
      "./a.out");
  EXPECT_EQ(Shell("ls segments | wc -l"), "2\n");
  const Samples samples(Shell("prefix/bin/vmpulse dump segments/*"));
  EXPECT_EQ(samples.Text("vmpulse_monitor_enters_total"), "84");
}

TEST_F(Consumers, TheExamplesOfEmbeddingAreInTheManualAndServe) {
  EXPECT_EQ(Snippet("embedding.md", "One call"), Contents(work_ / "serve.c"));
  EXPECT_EQ(Snippet("embedding.md", "With an Exposer"), Contents(work_ / "exposer.cc"));
  Install();
  work_.Write("CMakeLists.txt", Snippet("embedding.md", "With CMake"));
  Shell(Build() + "\n" + Snippet("embedding.md", "With pkg-config"));
  for (const char* program : {"build/myvm", "serve", "exposer"}) ExpectServes(program);
}

TEST_F(Consumers, TheCollectableIsCxx11AndSwitchedOffNeedsNoLibrary) {
  Install();
  work_.Write("main.cc",
              "#include <vmpulse/collectable.hpp>\n"
              "int main() { return vmpulse::MakeCollectable()->Collect().empty(); }");
  const std::string compile = "c++ $CXXFLAGS -std=c++11 -fno-exceptions main.cc ";
  Shell(compile + "$(pkg-config --cflags --libs vmpulse-embed vmpulse prometheus-cpp-core)");
  Shell("LD_LIBRARY_PATH=prefix/lib ./a.out");
  Shell(compile + "-DVMPULSE_DISABLE -Iprefix/include");
  EXPECT_EQ(Shell("./a.out || echo $?"), "1\n");
}

}  // namespace
}  // namespace vmpulse::test
