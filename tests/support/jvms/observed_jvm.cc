#include "support/jvms/observed_jvm.h"

#include <algorithm>
#include <sstream>
#include <stdexcept>

#include "format/known_jdks.h"
#include "support/exporter.h"
#include "support/segments/render.h"

namespace vmpulse::test {
namespace {

std::string AllOptions(const std::string& folder, const Launch& launch) {
  const int newest_jdk = std::max(ChosenJdk(), kNewestKnownJdk);
  return "dir=" + folder + ",interval=50ms,newest_jdk=" + std::to_string(newest_jdk) + "," +
         launch.options;
}

// Without the two extra flags, JDK 21 and 25 print warnings of their own.
Command JavaCommand(const Setup& setup, const Launch& launch, const std::string& folder) {
  Command command = Command{JavaOf(setup.jdk)} + launch.first_flags;
  if (setup.jdk >= 21) {
    command =
        command + Command{"-XX:+EnableDynamicAgentLoading", "--enable-native-access=ALL-UNNAMED"};
  }
  if (!setup.is_attached) command.push_back(AgentFlag(AllOptions(folder, launch)));
  return command + launch.flags;
}

}  // namespace

void PrintTo(const Setup& setup, std::ostream* out) {
  *out << "jdk" << setup.jdk << (setup.is_attached ? "-attached" : "");
}

std::string JavaOf(int jdk) { return jdk == 17 ? DefaultJava() : JdkHome(jdk) + "/bin/java"; }

std::string AgentPath() { return BuildPath("lib/libvmpulse_jvm.so"); }

std::string AgentFlag(const std::string& options) {
  return "-agentpath:" + AgentPath() + "=" + options;
}

std::map<std::string, double> Figures(const std::string& output) {
  std::map<std::string, double> figures;
  std::istringstream lines(output);
  for (std::string name, value; lines >> name >> value;) figures[name] = std::stod(value);
  return figures;
}

ObservedJvm::ObservedJvm(const Setup& setup, const Launch& launch)
    : Jvm(JavaCommand(setup, launch, folder())) {
  if (launch.prepare) launch.prepare(*this);
  if (setup.is_attached) {
    const Result result = Attach(AllOptions(folder(), launch));
    if (result.output.empty()) throw std::runtime_error(result.errors + Errors());
  }
  if (!Eventually([this] { return Read().Text("vmpulse_agent_info") == "1"; })) {
    throw std::runtime_error("the agent never polled\n" + Errors());
  }
}

Result ObservedJvm::Attach(const std::string& options) {
  return Execute(Vmpulse({"attach", std::to_string(pid()), options}));
}

Samples ObservedJvm::Read() const { return ReadFolder(*this); }

Samples ObservedJvm::ReadCopy() const { return ReadBytes(Contents(Files().at(0))); }

Samples ObservedJvm::ReadAfterPoll() const {
  const auto last_poll = [this] {
    return Read().Text("vmpulse_agent_last_poll_timestamp_seconds");
  };
  for (int i = 0; i < 2; ++i) {
    const std::string before = last_poll();
    if (!Eventually([&] { return last_poll() != before; })) {
      throw std::runtime_error("the agent has stopped polling\n" + Errors());
    }
  }
  return Read();
}

void LoadNatives(Jvm& jvm) {
  jvm.Do("load " + BuildPath("lib/libmaker.so"));
  jvm.Do("load " + BuildPath("lib/libdeleter.so"));
}

}  // namespace vmpulse::test
