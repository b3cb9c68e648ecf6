#include "http/civetweb/libc_calls.h"

#include <sys/socket.h>
#include <sys/stat.h>
#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <chrono>
#include <csignal>
#include <ctime>
#include <thread>

#include "http/civetweb/connections.h"
#include "http/server.h"

namespace vmpulse::http {
namespace {

// The listening socket. Its device and inode are kept too, because the descriptor may since have
// been closed and reused for one of the VM's files.
std::atomic<int> listener = -1;
std::atomic<dev_t> listener_device;
std::atomic<ino_t> listener_inode;

int RecordOutcome(int result) {
  listening_error = result < 0 ? errno : 0;
  return result;
}

}  // namespace

void CloseListener() {
  const int fd = listener.exchange(-1);
  struct stat status{};
  if (fd >= 0 && fstat(fd, &status) == 0 && status.st_dev == listener_device &&
      status.st_ino == listener_inode) {
    close(fd);
  }
}

extern "C" {

// civetweb sets close-on-exec only later, when another thread may have started a program.
int civetweb_socket(int family, int type, int protocol) {
  const int fd = socket(family, type | SOCK_CLOEXEC | SOCK_NONBLOCK, protocol);
  if (fd < 0) listening_error = errno;
  return fd;
}

int civetweb_bind(int fd, const sockaddr* address, socklen_t size) {
  if (struct stat status{}; fstat(fd, &status) == 0) {
    listener_device = status.st_dev;
    listener_inode = status.st_ino;
    listener = fd;
  }
  return RecordOutcome(bind(fd, address, size));
}

int civetweb_listen(int fd, int backlog) { return RecordOutcome(listen(fd, backlog)); }

// While the process is out of descriptors, civetweb would try again at once, and take a whole core.
int civetweb_accept(int fd, sockaddr* address, socklen_t* size) {
  const int connection = accept4(fd, address, size, SOCK_CLOEXEC);
  if (connection >= 0) CountAcceptedConnection();
  if (connection < 0) std::this_thread::sleep_for(std::chrono::milliseconds(50));
  return connection;
}

// civetweb would ignore SIGPIPE for the whole process. It need not, since it sends with
// MSG_NOSIGNAL.
int civetweb_sigaction(int /*signal*/, const struct sigaction* /*action*/,
                       struct sigaction* /*previous*/) {
  return 0;
}

// For the Date header. The C library's gmtime overwrites the result of the VM's last gmtime or
// localtime, and takes a lock that a fork at that moment would leave locked in the child.
tm* civetweb_gmtime(const time_t* time) {
  using std::chrono::days;
  const std::chrono::sys_seconds moment{std::chrono::seconds(*time)};
  const auto day = std::chrono::floor<days>(moment);
  const std::chrono::year_month_day date(day);
  const std::chrono::hh_mm_ss clock(moment - day);
  thread_local tm result;
  result = {.tm_sec = static_cast<int>(clock.seconds().count()),
            .tm_min = static_cast<int>(clock.minutes().count()),
            .tm_hour = static_cast<int>(clock.hours().count()),
            .tm_mday = static_cast<int>(unsigned{date.day()}),
            .tm_mon = static_cast<int>(unsigned{date.month()}) - 1,
            .tm_year = int{date.year()} - 1900,
            .tm_wday = static_cast<int>(std::chrono::weekday(day).c_encoding())};
  return &result;
}
}

}  // namespace vmpulse::http
