// A JVM refuses to start if its agent will not load, so the one that is shipped must load anywhere.
#include <re2/re2.h>

#include <filesystem>

#include "agent/integration/fixture.h"
#include "support/segments/render.h"

namespace vmpulse::test {
namespace {

using testing::HasSubstr;

std::vector<std::string> Captures(const std::string& text, const RE2& pattern) {
  std::vector<std::string> captures;
  re2::StringPiece rest = text;
  for (std::string capture; RE2::FindAndConsume(&rest, pattern, &capture);) {
    captures.push_back(capture);
  }
  return captures;
}

TEST(PortableAgent, ExportsOnlyItsEntryPointsAndNeedsOnlyTheCLibrary) {
  EXPECT_EQ(
      Execute({"nm", "--dynamic", "--defined-only", "--format=just-symbols", AgentPath()}).output,
      "Agent_OnAttach\nAgent_OnLoad\nvmpulse_jvm_enter_v1\n");
  const std::string dynamic = Execute({"readelf", "--dynamic", AgentPath()}).output;
  EXPECT_THAT(
      Captures(dynamic, R"(Shared library: \[(.*)\])"),
      testing::UnorderedElementsAre("libc.so.6", "libdl.so.2", "libm.so.6", "libpthread.so.0"));
  EXPECT_THAT(dynamic, HasSubstr("NODELETE"));
  EXPECT_THAT(dynamic, Not(testing::ContainsRegex("STATIC_TLS|RPATH|RUNPATH")));
}

TEST(PortableAgent, NeedsNoSymbolNewerThanGlibc217) {
  const std::vector<std::string> minors = Captures(
      Execute({"readelf", "--version-info", AgentPath()}).output, R"(Name: GLIBC_(?:2\.)?(\w+))");
  ASSERT_FALSE(minors.empty());
  for (const std::string& minor : minors) EXPECT_LE(std::stoi(minor), 17);
}

TEST(PortableAgent, CountsInAJvmOnGlibc217) {
  REQUIRE_JDK(8);  // Only this JDK needs no C++ library of the system.
  const std::string glibc = CachePath("glibc-2.17/x86_64-conda-linux-gnu/sysroot/lib64");
  REQUIRE(access(glibc.c_str(), X_OK) == 0, "glibc 2.17");
  // A copy of the launcher that names the old loader, in a folder that looks like its JDK.
  const Scratch home;
  const std::string java = home.Write("bin/java", Contents(JavaOf(8)));
  std::filesystem::permissions(java, std::filesystem::perms::owner_all);
  for (const std::string folder : {"jre", "lib"}) {
    std::filesystem::create_symlink(JdkHome(8) + "/" + folder, home / folder);
  }
  ASSERT_EQ(Execute({"patchelf", "--set-interpreter", glibc + "/ld-2.17.so", java}).status, 0);

  const Scratch segments;
  Jvm jvm({"env", "LD_LIBRARY_PATH=" + glibc, java, AgentFlag("dir=" + segments.path())});
  LoadNatives(jvm);
  jvm.Do("Natives.leak 1000 0");
  EXPECT_THAT(Contents("/proc/" + std::to_string(jvm.pid()) + "/maps"), HasSubstr("libc-2.17.so"));
  EXPECT_EQ(jvm.Wait(), 0);
  EXPECT_EQ(jvm.Errors(), "");
  const Samples samples = ReadFolder(segments);
  EXPECT_EQ(
      samples.Text("vmpulse_jni_live_handles", {{"library", "libmaker.so"}, {"kind", "global"}}),
      "1000");
  EXPECT_EQ(samples.Text("jvm_runtime_info"), "1");
  EXPECT_EQ(samples.Text("vmpulse_vm_clean_exit"), "1");
}

TEST(PortableAgent, LoadsThrowsForksAndCountsUnderMusl) {
  const Scratch scratch;
  const std::string headers = JdkHome(17) + "/include";
  const Result built = Execute({"musl-gcc", "-I" + headers, "-I" + headers + "/linux", "-o",
                                scratch / "host", SourcePath("tests/agent/native/musl_host.c")});
  ASSERT_EQ(built.status, 0) << built.errors;

  const Scratch segments;
  Child host({scratch / "host", AgentPath(), "wrong,dir=" + segments.path(), "wrong_in_child"});
  ASSERT_EQ(host.Wait(), 0) << host.Output() << host.Errors();
  EXPECT_THAT(host.Errors(), HasSubstr("not started: PushLocalFrame failed"));
  const Samples samples = ReadFolder(segments);
  Labels parent = {{"vm", "OnMusl"}, {"pid", std::to_string(host.pid())}};
  EXPECT_EQ(samples.Text("vmpulse_vm_clean_exit", parent), "1");
  parent["reason"] = "bad_option";
  EXPECT_EQ(samples.Text("vmpulse_agent_errors_total", parent), "1");

  // The two C libraries have incompatible functions of one name for the text of an errno.
  const Result unwritable = Execute(
      {scratch / "host", AgentPath(), "dir=" + scratch / "host/below", "dir=" + segments.path()});
  for (const std::string& segment : Captures(unwritable.errors, R"((/dev/shm/\S+\.vmpulse))")) {
    std::filesystem::remove(segment);
  }
  EXPECT_EQ(unwritable.status, 0);
  EXPECT_THAT(unwritable.errors, HasSubstr("/host/below (Not a directory)"));
}

}  // namespace
}  // namespace vmpulse::test
