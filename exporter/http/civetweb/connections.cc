#include "http/civetweb/connections.h"

#include <poll.h>

#include <atomic>
#include <cerrno>

namespace vmpulse::http {
namespace {

// How long a client may send nothing while other connections wait for a worker.
constexpr int kLongestSilenceMs = 250;

std::atomic<int> worker_count = 0;
std::atomic<int> open_connections = 0;  // those that wait for a worker too

thread_local int silence_ms = 0;  // of this worker's client

}  // namespace

void ResetConnectionCount(int workers) {
  worker_count = workers;
  open_connections = 0;
}

void CountAcceptedConnection() { ++open_connections; }

void CountClosedConnection() {
  --open_connections;
  silence_ms = 0;
}

bool HasRoomForKeepAlive() { return open_connections <= worker_count / 2; }

// build.c sends civetweb's calls of poll here. A worker waits for its client in short steps, and
// closes the connection after an error. The listening thread treats an error like a timeout.
extern "C" int civetweb_poll(pollfd* fds, nfds_t count, int timeout_ms) {
  const int result = poll(fds, count, timeout_ms);
  if (result != 0 || (fds->events & POLLIN) == 0) {
    silence_ms = 0;
    return result;
  }
  if (silence_ms < kLongestSilenceMs) silence_ms += timeout_ms;
  if (silence_ms < kLongestSilenceMs || open_connections <= worker_count) return 0;
  errno = ETIMEDOUT;
  return -1;
}

}  // namespace vmpulse::http
