#include "attach/attach.h"

#include <fmt/format.h>
#include <sys/stat.h>

#include <cerrno>
#include <filesystem>
#include <utility>

#include "attach/listener.h"
#include "attach/rule_path.h"
#include "attach/staging.h"
#include "attach/target.h"
#include "common/files.h"
#include "common/text.h"
#include "procfs/process_root.h"

namespace vmpulse::attach {
namespace {

constexpr size_t kMaxAgentBytes = size_t{64} << 20;

struct AgentFile {
  std::string path;
  std::string bytes;
  struct stat status{};
};

AgentFile ReadAgent(const std::string& path) {
  AgentFile agent;
  const bool is_file = stat(path.c_str(), &agent.status) == 0 && S_ISREG(agent.status.st_mode);
  auto bytes = is_file ? ReadFile(path, kMaxAgentBytes) : std::nullopt;
  if (!bytes) {
    const bool is_other_kind = agent.status.st_mode != 0 && !is_file;
    throw std::runtime_error(fmt::format("cannot read the agent {}: {}. Name it with --agent.",
                                         path,
                                         is_other_kind ? "it is not a file" : ErrorText(errno)));
  }
  // Loading a library runs its code, so no other is ever handed to a JVM.
  if (!bytes->starts_with("\177ELF") || bytes->find("vmpulse_jvm_enter_v1") == std::string::npos) {
    throw std::runtime_error(fmt::format("{} is not vmpulse's agent.", path));
  }
  agent.path = std::filesystem::canonical(path);
  agent.bytes = *std::move(bytes);
  return agent;
}

// Whether the JVM sees the same file at the agent's path. Call it as the JVM's user.
bool IsVisible(const Target& target, const AgentFile& agent) {
  struct stat seen{};
  return fstat(OpenFileInRoot(target.process(), agent.path).get(), &seen) == 0 &&
         seen.st_dev == agent.status.st_dev && seen.st_ino == agent.status.st_ino;
}

Outcome ParseReply(const Target& target, const std::string& reply) {
  if (!reply.ends_with("end\n")) throw target.Error("loaded the agent, which gave no reply");
  Outcome outcome;
  for (const std::string_view line : Split(reply, "\n")) {
    const std::string_view text = line.substr(line.find(' ') + 1);
    if (line.starts_with("note ")) outcome.notes.emplace_back(text);
    if (line.starts_with("problem ")) outcome.errors.emplace_back(text);
  }
  return outcome;
}

}  // namespace

Outcome Attach(int pid, const std::string& agent_path, const std::string& options) {
  const AgentFile agent = ReadAgent(agent_path);
  const RulePath rules(options);
  const Target target(pid);
  const UniqueFd tmp = OpenFolderInRoot(target.process(), target.temp_folder());
  if (!tmp) {
    throw target.Error(
        fmt::format("has no {} for its socket: {}", target.temp_folder(), ErrorText(errno)));
  }
  Staging staging(target);
  target.BecomeItsUser();
  rules.RequireVisible(target);

  // This comes first, because no remedy for the later errors helps a JVM that cannot listen.
  UniqueFd connection = Connect(target, tmp.get());
  const bool is_visible = IsVisible(target, agent);
  staging.Make(is_visible ? 0 : agent.bytes.size());
  const std::string path = is_visible ? agent.path : staging.Write(kAgentName, agent.bytes);
  const std::string reply = staging.Write("reply", "");
  LoadAgent(target, std::move(connection), path, rules.options() + ",reply=" + reply);
  return ParseReply(target, staging.Read("reply"));
}

}  // namespace vmpulse::attach
