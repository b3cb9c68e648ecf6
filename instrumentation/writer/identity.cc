#include "writer/identity.h"

#include <fcntl.h>
#include <linux/random.h>
#include <sys/auxv.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <ctime>

namespace vmpulse::segment {
namespace {

// Field 22 of /proc/self/stat, or 0 without /proc.
uint64_t StartTicks() {
  const int fd = open("/proc/self/stat", O_RDONLY | O_CLOEXEC);
  if (fd < 0) return 0;
  std::array<char, 1024> text{};
  const ssize_t size = read(fd, text.data(), text.size() - 1);
  close(fd);
  const char* place = size > 0 ? strrchr(text.data(), ')') : nullptr;  // ends field 2
  for (int field = 2; field < 22 && place != nullptr; ++field) place = strchr(place + 1, ' ');
  return place == nullptr ? 0 : strtoull(place, nullptr, 10);
}

// Returns a number that is the same for every copy of the library in a process, and changes with
// exec. It comes from the kernel's 128 random bits. Those also seed the stack canary, so only their
// XOR is written to the file.
uint32_t ImageId() {
  std::array<uint32_t, 4> words{};
  // NOLINTNEXTLINE(performance-no-int-to-ptr): the auxiliary vector holds addresses as integers.
  const auto* random = reinterpret_cast<const void*>(getauxval(AT_RANDOM));
  if (random != nullptr) memcpy(words.data(), random, sizeof words);
  return words[0] ^ words[1] ^ words[2] ^ words[3];
}

bool IsGiven(const char* text) { return text != nullptr && *text != '\0'; }

}  // namespace

int64_t ProcessStartNs() {
  const auto ticks = static_cast<int64_t>(StartTicks());
  if (ticks == 0) return NowNs();
  return NowNs() - ClockNs(CLOCK_BOOTTIME) + ticks * (kNsPerSecond / sysconf(_SC_CLK_TCK));
}

void ChooseName(const char* vm_name, Header& header) {
  const char* name = program_invocation_short_name;
  header.name_source = NameSource::kProgram;
  if (const char* override = secure_getenv("VMPULSE_NAME"); IsGiven(override)) {
    name = override;
    header.name_source = NameSource::kEnvironment;
  } else if (IsGiven(vm_name)) {
    name = vm_name;
    header.name_source = NameSource::kInit;
  }
  header.name = {};
  snprintf(header.name.data(), header.name.size(), "%s", name);
}

void DescribeProcess(Header& header) {
  header.magic = kMagic;
  header.byte_order = kByteOrderMark;
  header.version = kVersion;
  header.header_size = sizeof(Header);
  if (header.start_time_ns == 0) header.start_time_ns = NowNs();
  // glibc has a function for this only from 2.25.
  if (syscall(SYS_getrandom, &header.instance, sizeof header.instance, GRND_NONBLOCK) < 0) {
    header.instance = static_cast<uint64_t>(header.start_time_ns);
  }
  struct stat status{};
  header.pid_namespace = stat("/proc/self/ns/pid", &status) == 0 ? status.st_ino : 0;
  header.start_ticks = StartTicks();
  header.pid = static_cast<uint32_t>(getpid());
  header.image = ImageId();
}

}  // namespace vmpulse::segment
