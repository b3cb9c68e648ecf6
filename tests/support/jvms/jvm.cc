#include "support/jvms/jvm.h"

#include <pwd.h>
#include <unistd.h>

namespace vmpulse::test {

Command SubjectArguments() {
  std::string class_path = BuildPath("java") + ":" + AsmJar();
  for (const char* name : {"h2", "HikariCP", "slf4j-api", "slf4j-nop", "sqlite-jdbc",
                           "tomcat-annotations-api", "tomcat-embed-core"}) {
    class_path += ":" + Jar(name);
  }
  return {"-cp", class_path, "Subject"};
}

Jvm::Jvm(const Command& java, const Command& arguments)
    : Child(java + SubjectArguments() + arguments) {
  ReadUntil("ready\n");
}

// A JVM that is killed leaves these two files behind.
Jvm::~Jvm() {
  unlink(PerfDataPath().c_str());
  unlink(SocketPath().c_str());
}

std::string Jvm::Do(const std::string& command) {
  Send(command);
  return ReadUntil("done\n");
}

std::string Jvm::PerfDataPath() const {
  const passwd* user = getpwuid(geteuid());
  return std::string("/tmp/hsperfdata_") + (user == nullptr ? "" : user->pw_name) + "/" +
         std::to_string(pid());
}

std::string Jvm::SocketPath() const { return "/tmp/.java_pid" + std::to_string(pid()); }

}  // namespace vmpulse::test
