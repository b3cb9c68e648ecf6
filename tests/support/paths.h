// Where the build put things, and where the tools are. Only paths.cc is compiled with those paths,
// so that ccache can share the other files between checkouts.
#ifndef VMPULSE_TESTS_SUPPORT_PATHS_H_
#define VMPULSE_TESTS_SUPPORT_PATHS_H_

#include <string>

namespace vmpulse::test {

std::string SourcePath(const std::string& relative);

// If VMPULSE_SANITIZED_BUILD names another build folder, the exporter and the agent are taken from
// that one. Tests that only drive those two then need not be compiled again for each sanitizer.
std::string BuildPath(const std::string& relative);

// Whether the product that is tested runs under a sanitizer.
bool IsSanitized();

// A path in the folder of the scripts' downloads.
std::string CachePath(const std::string& relative);

// Returns the version of the JDK whose home is in VMPULSE_TEST_JDK, or 0 if that is not set.
int ChosenJdk();

// The JDK's folder, which may not exist.
std::string JdkHome(int version);

// The `java` program for tests that can use any JDK.
std::string DefaultJava();

// The system's own `java`, which starts even as another user or with raised privileges.
inline constexpr const char* kSystemJava = "/usr/lib/jvm/default-java/bin/java";

// One of the jars that the scripts downloaded, by the name of its artifact.
std::string Jar(const std::string& name);
std::string AsmJar();

// The path of "prometheus" or "promtool" as the scripts unpacked it, or else the bare name.
std::string PrometheusTool(const std::string& name);

// The Zig compiler, which can build for other systems.
std::string Zig();

}  // namespace vmpulse::test

#endif  // VMPULSE_TESTS_SUPPORT_PATHS_H_
