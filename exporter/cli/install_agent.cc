#include <fcntl.h>
#include <fmt/format.h>
#include <sys/stat.h>

#include <cstdint>
#include <filesystem>

#include "attach/attach.h"
#include "cli/commands.h"
#include "cli/output.h"
#include "cli/own_agent.h"
#include "common/unique_fd.h"

namespace vmpulse::cli {
namespace {

// By renaming, because a JVM that has the old file mapped would crash if that were rewritten.
void Replace(const std::filesystem::path& target, std::string_view contents) {
  std::string draft = target.parent_path() / ".vmpulse-install-XXXXXX";
  const UniqueFd file(mkostemp(draft.data(), O_CLOEXEC));
  if (file && WriteTo(file.get(), contents) && fchmod(file.get(), 0644) == 0 &&
      fsync(file.get()) == 0 && rename(draft.c_str(), target.c_str()) == 0) {
    return;
  }
  const int error = errno;
  if (file) unlink(draft.c_str());
  throw std::runtime_error(fmt::format("cannot write {}: {}", target.string(), ErrorText(error)));
}

}  // namespace

int InstallAgent(const std::string& folder) {
  const std::filesystem::path target =
      (std::filesystem::absolute(folder) / attach::kAgentName).lexically_normal();
  if (target.string().find('=') != std::string::npos) {
    throw std::runtime_error(fmt::format(
        "a JVM could not load {}: in -agentpath, an = starts the options", target.string()));
  }
  const std::string source = OwnAgent();
  const auto agent = ReadFile(source, SIZE_MAX);
  if (!agent) throw std::runtime_error(fmt::format("cannot read {}: {}", source, ErrorText(errno)));

  umask(022);  // the JVM may run as any user
  std::error_code error;
  create_directories(target.parent_path(), error);
  if (error) throw std::runtime_error(fmt::format("cannot create {}: {}", folder, error.message()));
  Replace(target, *agent);
  Print(fmt::format("-agentpath:{}\n", target.string()));
  return 0;
}

}  // namespace vmpulse::cli
