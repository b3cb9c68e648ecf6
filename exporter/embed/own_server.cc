#include "embed/own_server.h"

#include <cerrno>
#include <csignal>
#include <mutex>
#include <string>
#include <system_error>
#include <thread>
#include <vector>

#include "embed/guest.h"

namespace vmpulse::embed {
namespace {

constexpr int kWorkers = 4;

// Threads inherit the mask of the one that starts them.
class SignalsBlocked {
 public:
  SignalsBlocked() {
    sigset_t all;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &previous_);
  }
  ~SignalsBlocked() { pthread_sigmask(SIG_SETMASK, &previous_, nullptr); }
  SignalsBlocked(const SignalsBlocked&) = delete;
  SignalsBlocked& operator=(const SignalsBlocked&) = delete;

 private:
  sigset_t previous_{};
};

// Short of threads, civetweb would take all that the VM has left, and could not give them back.
void RequireRoomForThreads(int count) {
  std::mutex gate;
  std::vector<std::jthread> threads;
  const std::scoped_lock closed(gate);
  threads.reserve(static_cast<size_t>(count));
  for (int i = 0; i < count; ++i) {
    threads.emplace_back([&gate] { const std::scoped_lock passing(gate); });
  }
}

}  // namespace

OwnServer::OwnServer(OwnVm& vm, const config::ListenAddress& address)
    : metrics_([&vm](const ExpositionRequest& request, Buffer& out) {
        vm.WithSnapshot([&](const Snapshot& snapshot) { WriteExposition(snapshot, request, out); });
      }) {
  const SignalsBlocked blocked;
  RequireRoomForThreads(kWorkers + 1);
  listening_error = EADDRNOTAVAIL;  // stays if the host's name has no address
  try {
    server_.emplace(std::vector{address}, nullptr, std::bind_front(&OwnServer::Handle, this),
                    kWorkers);
  } catch (const std::runtime_error&) {
    const int error = listening_error != 0 ? listening_error : EAGAIN;
    throw std::system_error(error, std::generic_category());
  }
}

void OwnServer::Handle(const http::Exchange& exchange) {
  if (!exchange.IsRead() || exchange.path() != "/metrics") return http::ServeOtherwise(exchange);
  try {
    metrics_.Serve(exchange);
  } catch (const std::exception& error) {
    // There is no log to look in.
    exchange.Respond(500, http::kPlainText, std::string(error.what()) + "\n");
  }
}

}  // namespace vmpulse::embed
