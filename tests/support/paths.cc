#include "support/paths.h"

#include <unistd.h>

#include <cstdlib>

namespace vmpulse::test {

std::string SourcePath(const std::string& relative) { return VMPULSE_SOURCE_DIR "/" + relative; }

std::string BuildPath(const std::string& relative) {
  const char* sanitized = std::getenv("VMPULSE_SANITIZED_BUILD");
  const bool is_product = relative == "bin/vmpulse" || relative == "lib/libvmpulse_jvm.so";
  return (sanitized != nullptr && is_product ? sanitized : VMPULSE_BUILD_DIR) + ("/" + relative);
}

bool IsSanitized() {
#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
  return true;
#else
  return std::getenv("VMPULSE_SANITIZED_BUILD") != nullptr;
#endif
}

std::string CachePath(const std::string& relative) { return VMPULSE_CACHE_DIR "/" + relative; }

std::string JdkHome(int version) { return CachePath("jdk" + std::to_string(version)); }

std::string DefaultJava() {
  const std::string debian = JdkHome(17) + "/bin/java";
  return access(debian.c_str(), X_OK) == 0 ? debian : VMPULSE_JAVA;
}

std::string Jar(const std::string& name) { return VMPULSE_JARS "/" + name + ".jar"; }

std::string AsmJar() { return VMPULSE_ASM_JAR; }

std::string PrometheusTool(const std::string& name) {
  const std::string unpacked = VMPULSE_CACHE_DIR "/prometheus/usr/bin/" + name;
  return access(unpacked.c_str(), X_OK) == 0 ? unpacked : name;
}

std::string Zig() { return VMPULSE_ZIG; }

}  // namespace vmpulse::test
