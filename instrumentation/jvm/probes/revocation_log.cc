// The log goes to a memfd. A pipe would stop the JVM whenever it was full, and the flight recorder
// costs tens of megabytes and ends the JVM when its disk is full.
#include <fcntl.h>
#include <linux/memfd.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>
#include <string>

#include "common/text.h"
#include "jvm/failure.h"
#include "jvm/management.h"
#include "jvm/probes/reservation_sources.h"

namespace vmpulse::jvm {
namespace {

constexpr size_t kReadBytes = size_t{128} << 10;  // a class name has at most half as many

class RevocationLog : public Probe {
 public:
  RevocationLog(Context& context, RevocationSink sink)
      : context_(context), sink_(sink), uses_handshakes_(context.vm.version() >= 14) {}

  bool Start(Java& java) override {
    if (file_ >= 0 && !After(RunCommand(context_.vm, java, "VM.log list"), Path() + " ").empty())
      return true;
    Close(java);  // if somebody has disabled the JVM's logs
    Open();
    SetLevel(java, uses_handshakes_ ? "trace" : "info");
    return true;
  }

  void Stop(Java& java) override {
    if (file_ >= 0) SetLevel(java, "off");
    Close(java);
  }

  // What has not been read takes memory.
  [[nodiscard]] std::optional<Options::Duration> Period() const override {
    return std::min<Options::Duration>(context_.options.interval, std::chrono::seconds(1));
  }

  // A handshake that has no end by the next poll will have none.
  void Poll(Java& /*java*/) override {
    const int64_t earlier = open_handshakes_;
    Drain();
    CountOrphans(std::min(earlier, open_handshakes_));
  }

  void PollAtExit(Java& /*java*/) override {
    Drain();
    CountOrphans(open_handshakes_);
  }

 private:
  void Drain() {
    // Only up to the present end, or a storm could keep the poller here.
    const off_t end = lseek(file_, 0, SEEK_END);
    std::string buffer(std::min(kReadBytes, static_cast<size_t>(std::max<off_t>(end - offset_, 0))),
                       '\0');
    while (offset_ < end) {
      const ssize_t size = pread(file_, buffer.data(), buffer.size(), offset_);
      std::string_view lines(buffer.data(), static_cast<size_t>(std::max<ssize_t>(size, 0)));
      lines = lines.substr(0, lines.rfind('\n') + 1);
      if (lines.empty()) break;
      offset_ += static_cast<off_t>(lines.size());
      while (!lines.empty()) Parse(TakeUntil(lines, '\n'));
      fallocate(file_, FALLOC_FL_PUNCH_HOLE | FALLOC_FL_KEEP_SIZE, 0, offset_);
    }
  }

  // When the owner of a bias has ended, the handshake with it finds nobody. The revocation that
  // follows is not logged, and so its class is unknown.
  void CountOrphans(int64_t count) {
    for (; count > 0; --count, --open_handshakes_) sink_({"unspecified"});
  }

  void Open() {
    rlimit limit{};
    if (getrlimit(RLIMIT_FSIZE, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY) {
      throw Failure(Reason::kUnavailable, "the JVM's log would outgrow its file size limit");
    }
    // glibc has a function for this only from 2.27.
    file_ = static_cast<int>(syscall(SYS_memfd_create, "vmpulse-revocations", MFD_CLOEXEC));
    // Asked to log to what it cannot open, the JVM would complain on its standard output.
    if (file_ >= 0 && access(Path().c_str(), W_OK) == 0) return;
    const std::string error = strerror(errno);
    if (file_ >= 0) close(std::exchange(file_, -1));
    throw Failure(Reason::kUnavailable, "cannot make a file in memory for the JVM's log: " + error);
  }

  void Close(Java& java) {
    if (file_ < 0) return;
    PollAtExit(java);
    close(std::exchange(file_, -1));
    offset_ = 0;
  }

  [[nodiscard]] std::string Path() const { return "/proc/self/fd/" + std::to_string(file_); }

  void SetLevel(Java& java, const std::string& level) const {
    std::string command =
        "VM.log output=file=" + Path() + " decorators=none what=biasedlocking=" + level;
    if (uses_handshakes_) command += ",biasedlocking+handshake=" + level;
    if (level != "off") command += " output_options=filecount=0";
    const std::string answer = RunCommand(context_.vm, java, command);
    if (!Trim(answer).empty()) throw Failure(Reason::kJvmError, "VM.log said " + answer);
  }

  void Parse(std::string_view line) {
    if (line.starts_with("JavaThread 0x")) ++open_handshakes_;
    if (line.starts_with("Handshake revocation for object ")) --open_handshakes_;
    std::string_view type = After(line, ", type ");
    Revocation revocation{TakeUntil(type, ',')};
    if (line.starts_with("* Beginning bulk revocation")) {
      const bool is_rebias = After(line, "kind == ").starts_with("rebias");
      revocation.bulk = is_rebias ? VMPULSE_BULK_REBIAS : VMPULSE_BULK_REVOKE;
    } else if (uses_handshakes_ ? After(line, ") revoking object ").empty()
                                : !line.starts_with("Revoking bias of object ")) {
      return;
    }
    if (!revocation.class_name.empty()) sink_(revocation);
  }

  Context& context_;
  RevocationSink sink_;
  const bool uses_handshakes_;  // and logs those revocations in other words, at another level
  int file_ = -1;
  off_t offset_ = 0;
  int64_t open_handshakes_ = 0;
};

}  // namespace

std::unique_ptr<Probe> MakeRevocationLog(Context& context, RevocationSink sink) {
  return std::make_unique<RevocationLog>(context, sink);
}

}  // namespace vmpulse::jvm
