#include <fcntl.h>
#include <fmt/format.h>
#include <sys/stat.h>
#include <sys/wait.h>

#include <algorithm>
#include <filesystem>
#include <system_error>
#include <utility>

#include "cli/commands.h"
#include "cli/output.h"
#include "cli/own_agent.h"
#include "common/unique_fd.h"
#include "run/command.h"
#include "run/environment.h"
#include "run/saved_segment.h"

namespace vmpulse::cli {
namespace {

// As env and timeout have them.
constexpr int kOwnFailure = 125;
constexpr int kCannotExecute = 126;
constexpr int kNotFound = 127;

// Such as /dev/stdout. Whether what it holds is kept was for the shell's > or >> to decide.
bool IsInheritedStream(const std::string& path) {
  const auto is_same = [&path](const char* stream) {
    std::error_code ignored;
    return std::filesystem::equivalent(path, stream, ignored);
  };
  return path.starts_with("/dev/fd/") || is_same("/proc/self/fd/1") || is_same("/proc/self/fd/2");
}

// Opened before the command starts, so that a mistake in its name costs no run. It keeps what it
// holds until there is something to save.
class OutputFile {
 public:
  explicit OutputFile(std::string path)
      : path_(std::move(path)),
        is_new_(access(path_.c_str(), F_OK) != 0),
        appends_(IsInheritedStream(path_)) {
    Open();
  }
  ~OutputFile() {
    if (is_new_) unlink(path_.c_str());
  }
  OutputFile(const OutputFile&) = delete;
  OutputFile& operator=(const OutputFile&) = delete;

  void Save(std::string_view bytes) {
    struct stat status{};
    if (fstat(fd_.get(), &status) == 0 && status.st_nlink == 0) Open();  // as after `make clean`
    const bool is_ready = appends_ || ftruncate(fd_.get(), 0) == 0 || errno == EINVAL;  // a pipe
    if (!is_ready || !WriteTo(fd_.get(), bytes)) Fail();
    is_new_ = false;
  }

 private:
  void Open() {
    fd_ = {};
    const int flags = O_WRONLY | O_CREAT | O_NOCTTY | O_CLOEXEC | (appends_ ? O_APPEND : 0);
    const UniqueFd opened(open(path_.c_str(), flags, 0666));
    // Never in the place of a standard stream that is closed.
    if (opened) fd_ = UniqueFd(fcntl(opened.get(), F_DUPFD_CLOEXEC, STDERR_FILENO + 1));
    if (!fd_) Fail();
  }

  [[noreturn]] void Fail() const {
    throw std::system_error(errno, std::generic_category(), "cannot write " + path_);
  }

  std::string path_;
  bool is_new_;
  bool appends_;
  UniqueFd fd_;
};

// The one that all the VMs have, or else the command's.
std::string NameOfRun(const report::Tally& tally, const std::string& program) {
  const std::vector<report::Member>& vms = tally.members;
  const auto differ = [](const auto& a, const auto& b) { return a.name != b.name; };
  const bool has_one = !vms.empty() && std::ranges::adjacent_find(vms, differ) == vms.end();
  return has_one ? vms.front().name : std::string(BaseName(program));
}

report::Tally Supervise(run::Command& command, const RunRequest& request, int& status) {
  run::PrivateFolder folder;
  const auto options = request.no_agent ? std::nullopt : std::optional(request.agent_options);
  std::ranges::for_each(PrepareEnvironment(folder, OwnAgent(), options), Complain);
  command.Start(request.command);
  status = command.Wait([&folder] { folder.Collect(); });
  return folder.Finish();
}

void RunAndReport(const RunRequest& request, int& status) {
  std::optional<OutputFile> output;
  if (!request.output.empty()) output.emplace(request.output);
  const auto start = std::chrono::system_clock::now();
  run::Command command;
  report::Tally tally = Supervise(command, request, status);
  if (tally.members.empty()) {
    const bool may_have_refused = status != 0 && !request.no_agent;
    tally.notes.insert(fmt::format(
        "Nothing was counted: no JVM and no VM with libvmpulse left any counts.{}",
        may_have_refused ? " If a JVM refused to start with an agent, use --no-agent." : ""));
  }

  if (!output && (!tally.members.empty() || request.format == report::Format::kJson)) {
    std::vector<report::Report> reports;
    reports.push_back(report::LayOut({.tally = std::move(tally)}, request.detail));
    WriteTo(STDERR_FILENO, Render(reports, request.format));
    return;
  }
  for (const std::string& note : tally.notes) Complain(note);
  if (!output) return;
  if (tally.members.empty()) return Complain(request.output + " is left as it was.");
  const bool exited =
      WIFEXITED(status) && std::ranges::none_of(tally.members, &report::Member::lacks_clean_exit);
  const std::string name = NameOfRun(tally, request.command.front());
  output->Save(run::SegmentOf(tally, {name, command.pid(), start, exited}));
}

}  // namespace

int RunCommand(const RunRequest& request) {
  int status = 0;
  try {
    RunAndReport(request, status);
  } catch (const run::CannotExecute& error) {
    Complain(error.what());
    return error.code().value() == ENOENT ? kNotFound : kCannotExecute;
  } catch (const std::exception& error) {
    Complain(error.what());
    if (status == 0) return kOwnFailure;
  }
  return run::EndLike(status);
}

}  // namespace vmpulse::cli
