// Where the build put things, and where the tools are. Only paths.cc sees the definitions, so that
// the rest compiles the same in any checkout.
#ifndef VMPULSE_TESTS_SUPPORT_PATHS_H_
#define VMPULSE_TESTS_SUPPORT_PATHS_H_

#include <string>

namespace vmpulse::test {

std::string SourcePath(const std::string& relative);
std::string BuildPath(const std::string& relative);

// What the scripts downloaded.
std::string CachePath(const std::string& relative);

// The JDK's folder, which may not exist.
std::string JdkHome(int version);

// The JVM for tests that need any one.
std::string DefaultJava();

// One of the jars that the scripts fetched, by its artifact's name.
std::string Jar(const std::string& name);
std::string AsmJar();

// "prometheus" or "promtool": the one that the scripts unpacked, else the one on PATH.
std::string PrometheusTool(const std::string& name);

// The compiler that targets other systems.
std::string Zig();

}  // namespace vmpulse::test

#endif  // VMPULSE_TESTS_SUPPORT_PATHS_H_
