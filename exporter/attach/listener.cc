#include "attach/listener.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/un.h>

#include <cerrno>

#include "common/files.h"
#include "common/text.h"

namespace vmpulse::attach {
namespace {

constexpr size_t kMaxArgumentBytes = 1024;  // HotSpot's limit
constexpr size_t kMaxAnswerBytes = 4096;

// Returns no descriptor if nobody listens. The JVM's user controls the folder, so no link in it is
// followed.
UniqueFd TryConnect(const Target& target, int tmp) {
  const std::string name = fmt::format(".java_pid{}", target.status().inner_pid);
  const UniqueFd file(openat(tmp, name.c_str(), O_PATH | O_NOFOLLOW | O_CLOEXEC));
  struct stat status{};
  if (!file) return {};
  if (fstat(file.get(), &status) != 0 || !S_ISSOCK(status.st_mode) ||
      status.st_uid != target.status().uid) {
    throw target.Error(fmt::format("has a {}/{} that is not its own socket. Remove that",
                                   target.temp_folder(), name));
  }

  UniqueFd connection(socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0));
  const timeval timeout{kTimeout.count(), 0};
  setsockopt(connection.get(), SOL_SOCKET, SO_RCVTIMEO, &timeout, sizeof timeout);
  setsockopt(connection.get(), SOL_SOCKET, SO_SNDTIMEO, &timeout, sizeof timeout);
  sockaddr_un address{.sun_family = AF_UNIX};
  fmt::format_to(address.sun_path, "/proc/self/fd/{}", file.get());
  if (connect(connection.get(), reinterpret_cast<sockaddr*>(&address), sizeof address) != 0) {
    if (errno != ECONNREFUSED) throw target.Error("cannot be reached: " + ErrorText(errno));
    unlinkat(tmp, name.c_str(), 0);  // a dead JVM left it
    return {};
  }

  ucred peer{};
  socklen_t size = sizeof peer;
  if (getsockopt(connection.get(), SOL_SOCKET, SO_PEERCRED, &peer, &size) != 0 ||
      peer.pid != target.process().pid()) {
    throw target.Error(fmt::format(
        "shares {0}/{1} with a process in another container. Give each container its own {0}",
        target.temp_folder(), name));
  }
  return connection;
}

// The file .attach_pidN. While it exists, HotSpot answers SIGQUIT by starting to listen.
class Trigger {
 public:
  Trigger(const Target& target, int tmp)
      : tmp_(tmp), name_(fmt::format(".attach_pid{}", target.status().inner_pid)) {
    unlinkat(tmp_, name_.c_str(), 0);
    const UniqueFd file(openat(tmp_, name_.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600));
    if (!file && errno == EEXIST) {
      throw target.Error(
          fmt::format("has another user's {} in its {}. Remove that", name_, target.temp_folder()));
    }
    if (!file) {
      throw target.Error(fmt::format("cannot write to its {}, where its socket must be: {}",
                                     target.temp_folder(), ErrorText(errno)));
    }
    // HotSpot ignores the file unless its own user owns it.
    if (struct stat status{};
        fstat(file.get(), &status) != 0 || status.st_uid != target.status().uid) {
      unlinkat(tmp_, name_.c_str(), 0);
      throw target.Error(
          fmt::format("has its {} on a file system that does not keep the owners of files",
                      target.temp_folder()));
    }
  }
  ~Trigger() {
    if (!is_left_) unlinkat(tmp_, name_.c_str(), 0);
  }
  Trigger(const Trigger&) = delete;
  Trigger& operator=(const Trigger&) = delete;

  void Leave() { is_left_ = true; }

 private:
  int tmp_;
  std::string name_;
  bool is_left_ = false;
};

}  // namespace

UniqueFd Connect(const Target& target, int tmp) {
  UniqueFd connection = TryConnect(target, tmp);
  // A listener that has only just started opens its socket in a moment, and must not be asked
  // twice.
  if (!connection && target.has_listener()) {
    Await([&] { return static_cast<bool>(connection = TryConnect(target, tmp)); },
          std::chrono::seconds(1));
  }
  if (connection) return connection;
  target.RequireReadyForSignal();
  Trigger trigger(target, tmp);
  target.AskToListen();
  Await([&] { return (connection = TryConnect(target, tmp)) || !target.IsAlive(); });
  if (connection) return connection;
  if (!target.IsAlive()) throw target.Error("has ended");
  trigger.Leave();  // the JVM may yet get to the signal
  throw target.Error(
      fmt::format("did not start to listen within {} s, as happens in a long pause or with a full "
                  "heap. Try again",
                  kTimeout.count()));
}

void LoadAgent(const Target& target, UniqueFd connection, const std::string& agent,
               const std::string& options) {
  if (agent.size() > kMaxArgumentBytes || options.size() > kMaxArgumentBytes) {
    throw std::runtime_error("the options or the agent's path are too long for a JVM to take.");
  }
  // Version 1 of the protocol: a command, and always three arguments.
  const std::string request = fmt::format("1{0}load{0}{1}{0}true{0}{2}{0}", '\0', agent, options);
  const bool is_sent = send(connection.get(), request.data(), request.size(), MSG_NOSIGNAL) ==
                       static_cast<ssize_t>(request.size());
  const auto answer = is_sent ? ReadFrom(connection.get(), kMaxAnswerBytes) : std::nullopt;
  if (!answer && errno == EAGAIN) {
    throw target.Error(
        fmt::format("did not answer within {} s. It may still load the agent", kTimeout.count()));
  }
  // The listener's result, then the agent's: "0" on JDK 8, and "return code: 0" later.
  const auto lines = Split(answer ? *answer : std::string_view(), "\n");
  if (lines.empty()) throw target.Error("hung up without an answer");
  if (lines.size() >= 2 && lines[0] == "0" && (lines[1] == "0" || lines[1] == "return code: 0"))
    return;
  const std::string reason = fmt::format("{}", fmt::join(lines.begin() + 1, lines.end(), " "));
  throw target.Error(
      "could not load " + agent +
      (reason.empty() ? "" : ": " + reason.substr(0, reason.find_last_not_of(". ") + 1)));
}

}  // namespace vmpulse::attach
