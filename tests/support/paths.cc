#include "support/paths.h"

#include <unistd.h>

#include <cstdint>
#include <cstdlib>
#include <optional>
#include <stdexcept>
#include <string_view>

#include "common/files.h"
#include "common/text.h"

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

// The file has a line such as JAVA_VERSION="1.8.0_402" or JAVA_VERSION="27-ea".
int ChosenJdk() {
  const char* home = getenv("VMPULSE_TEST_JDK");
  if (home == nullptr) return 0;
  const std::string release = ReadFile(std::string(home) + "/release", SIZE_MAX).value_or("");
  std::string_view version = After(release, "JAVA_VERSION=\"");
  if (version.starts_with("1.")) version.remove_prefix(2);
  const std::optional<uint64_t> number = TakeNumber(version);
  if (!number) throw std::runtime_error(std::string(home) + "/release has no JAVA_VERSION");
  return static_cast<int>(*number);
}

std::string JdkHome(int version) {
  const char* chosen = getenv("VMPULSE_TEST_JDK");
  if (chosen != nullptr && version == ChosenJdk()) return chosen;
  // Since JDK 17, conda-forge's packages have the home in a subfolder.
  const std::string folder = CachePath("jdk" + std::to_string(version));
  return access((folder + "/lib/jvm/release").c_str(), F_OK) == 0 ? folder + "/lib/jvm" : folder;
}

std::string DefaultJava() {
  const std::string debian = JdkHome(17) + "/bin/java";
  return access(debian.c_str(), X_OK) == 0 ? debian : VMPULSE_JAVA;
}

std::string Jar(const std::string& name) { return VMPULSE_JARS "/" + name + ".jar"; }

std::string AsmJar() { return VMPULSE_ASM_JAR; }

std::string PrometheusTool(const std::string& name) {
  if (const char* chosen = getenv("VMPULSE_TEST_PROMETHEUS"))
    return std::string(chosen) + "/" + name;
  const std::string unpacked = VMPULSE_CACHE_DIR "/prometheus/usr/bin/" + name;
  return access(unpacked.c_str(), X_OK) == 0 ? unpacked : name;
}

std::string Zig() { return VMPULSE_ZIG; }

}  // namespace vmpulse::test
