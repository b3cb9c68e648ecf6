// Reads revocations from the JVM's log, which is sent to a memfd. A pipe would block the JVM
// whenever it was full. The flight recorder costs tens of megabytes, and from JDK 11 it ends the
// JVM when its disk is full.
#include <fcntl.h>
#include <linux/memfd.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <cerrno>
#include <string>

#include "common/files.h"
#include "common/text.h"
#include "jvm/hotspot/commands.h"
#include "jvm/jvmti/error.h"
#include "jvm/probes/locking/revocation_sources.h"

namespace vmpulse::jvm {
namespace {

constexpr size_t kReadBytes = size_t{128} << 10;  // This is twice the longest class name.

class RevocationLog : public Probe {
 public:
  RevocationLog(Context& context, RevocationSink sink)
      : context_(context), sink_(sink), uses_handshakes_(context.vm.version() >= 14) {}

  bool Start(Java& java) override {
    if (file_ >= 0 && !After(RunCommand(context_.vm, java, "VM.log list"), Path() + " ").empty())
      return true;
    Close(java);  // The file is still open if `VM.log disable` ended the logging.
    Open();
    SetLevel(java, uses_handshakes_ ? "trace" : "info");
    return true;
  }

  void Stop(Java& java) override {
    if (file_ >= 0) SetLevel(java, "off");
    Close(java);
  }

  // The log is read at least once a second, because its unread part takes memory.
  [[nodiscard]] std::optional<Options::Duration> Period() const override {
    return std::min<Options::Duration>(context_.options.interval, std::chrono::seconds(1));
  }

  // A handshake whose revocation is not logged by the next poll is taken to have logged none.
  void Poll(Java& /*java*/) override {
    const int64_t earlier = open_handshakes_;
    Drain();
    CountUnloggedRevocations(std::min(earlier, open_handshakes_));
  }

  void PollAtExit(Java& /*java*/) override {
    Drain();
    CountUnloggedRevocations(open_handshakes_);
  }

 private:
  void Drain() {
    // Reading stops at the present end, or a flood of revocations could keep the poller here.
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

  // From JDK 14, a revocation is a handshake with the owner of the bias. If that thread has ended,
  // only the start of the handshake is logged, so the object's class is unknown.
  void CountUnloggedRevocations(int64_t count) {
    for (; count > 0; --count, --open_handshakes_) sink_({"unspecified"});
  }

  void Open() {
    rlimit limit{};
    if (getrlimit(RLIMIT_FSIZE, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY) {
      throw Error(Reason::kUnavailable, "the JVM's log would outgrow its file size limit");
    }
    // glibc has memfd_create only from 2.27 on.
    file_ = static_cast<int>(syscall(SYS_memfd_create, "vmpulse-revocations", MFD_CLOEXEC));
    // The path is checked first, because the JVM prints an error on standard output if it cannot
    // open a log.
    if (file_ >= 0 && access(Path().c_str(), W_OK) == 0) return;
    const std::string error = ErrorText(errno);
    if (file_ >= 0) close(std::exchange(file_, -1));
    throw Error(Reason::kUnavailable, "cannot make a file in memory for the JVM's log: " + error);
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
    if (!Trim(answer).empty()) throw Error(Reason::kJvmError, "VM.log said " + answer);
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
  const bool uses_handshakes_;  // Such a JVM logs revocations with another text, at another level.
  int file_ = -1;
  off_t offset_ = 0;
  int64_t open_handshakes_ = 0;
};

}  // namespace

std::unique_ptr<Probe> MakeRevocationLog(Context& context, RevocationSink sink) {
  return std::make_unique<RevocationLog>(context, sink);
}

}  // namespace vmpulse::jvm
