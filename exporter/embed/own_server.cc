#include "embed/own_server.h"

#include <csignal>
#include <functional>
#include <string>

namespace vmpulse::embed {
namespace {

constexpr int kWorkers = 4;

// Threads inherit the signal mask of the thread that starts them. The server's threads must block
// every signal, so that they take none that is meant for the VM.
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

}  // namespace

OwnServer::OwnServer(OwnVm& vm, const ListenAddress& address)
    : metrics_([&vm](const ExpositionRequest& request, Buffer& out) {
        vm.WithSnapshot([&](const Snapshot& snapshot) { WriteExposition(snapshot, request, out); });
      }) {
  const SignalsBlocked blocked;
  server_.emplace(http::ServerOptions{.addresses = {address}, .workers = kWorkers},
                  std::bind_front(&OwnServer::Handle, this));
}

void OwnServer::Handle(const http::Exchange& exchange) {
  if (!exchange.IsRead() || exchange.path() != "/metrics") return http::RefuseRequest(exchange);
  try {
    metrics_.Serve(exchange);
  } catch (const std::exception& error) {
    // Inside a VM there is no log, so the reply has the cause.
    exchange.Respond(500, http::kPlainText, std::string(error.what()) + "\n");
  }
}

}  // namespace vmpulse::embed
