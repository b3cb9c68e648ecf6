#include <fcntl.h>
#include <fmt/format.h>
#include <sys/stat.h>
#include <sys/statvfs.h>

#include <algorithm>
#include <cstdint>
#include <filesystem>

#include "attach/attach.h"
#include "cli/command.h"
#include "cli/output.h"
#include "cli/own_agent.h"
#include "common/unique_fd.h"
#include "run/jvm_flags.h"

namespace vmpulse::cli {
namespace {

// It renames a new file into place, because a JVM that has the old file mapped would crash if that
// were rewritten.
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

class InstallAgentCommand final : public Command {
 public:
  void Define(CLI::App& app, Flags& /*flags*/) override {
    app.add_option("DIR", folder_, "The folder, which is created if need be")
        ->required()
        ->check(RefuseEmpty)
        ->type_name("");
    app.footer("Example:\n  vmpulse install-agent /agent");
  }

  int Run(const Flags& /*flags*/) override {
    const std::filesystem::path target =
        (std::filesystem::absolute(folder_) / attach::kAgentName).lexically_normal();
    if (const auto cause = run::WhyNoAgentPath(target.string())) {
      throw std::runtime_error(fmt::format("a JVM could not load {}: {}", target.string(), *cause));
    }
    if (std::ranges::any_of(target.string(),
                            [](unsigned char c) { return c < ' ' || c == 0x7f; })) {
      throw std::runtime_error(
          fmt::format("the flag for {} could not be pasted: the path has a control character",
                      target.string()));
    }
    const std::string source = OwnAgent();
    const auto agent = ReadFile(source, SIZE_MAX);
    if (!agent)
      throw std::runtime_error(fmt::format("cannot read {}: {}", source, ErrorText(errno)));

    umask(022);  // the JVM may run as any user
    std::error_code error;
    create_directories(target.parent_path(), error);
    if (error)
      throw std::runtime_error(fmt::format("cannot create {}: {}", folder_, error.message()));
    Replace(target, *agent);
    // This is only a warning, because the JVM's container may mount the folder in another way.
    if (struct statvfs mount{};
        statvfs(target.c_str(), &mount) == 0 && (mount.f_flag & ST_NOEXEC) != 0) {
      PrintError(fmt::format(
          "{} is mounted noexec. A JVM that sees it so will not start with this flag.", folder_));
    }
    Print(fmt::format("-agentpath:{}\n", run::QuoteForJvm(target.string())));
    return 0;
  }

 private:
  std::string folder_;
};

}  // namespace

std::unique_ptr<Command> NewInstallAgentCommand() {
  return std::make_unique<InstallAgentCommand>();
}

}  // namespace vmpulse::cli
