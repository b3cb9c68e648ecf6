// check-health has no password or certificate, so it takes a refusal as a sign of health too. A
// frozen exporter would neither answer nor refuse.
#include <fmt/format.h>
#include <netdb.h>

#include <csignal>
#include <map>
#include <memory>

#include "cli/command.h"
#include "cli/output.h"
#include "common/unique_fd.h"
#include "web/security/openssl.h"

namespace vmpulse::cli {
namespace {

constexpr unsigned kHealthTimeoutSeconds = 3;

// Sets one deadline for all that can block: resolving, connecting and reading.
void GiveUpLater(const ListenAddress& address) {
  static const std::string kMessage = fmt::format("vmpulse: {} gave no answer within {} seconds\n",
                                                  address.ToString(), kHealthTimeoutSeconds);
  std::signal(SIGALRM, [](int) {
    WriteTo(STDERR_FILENO, kMessage);
    _exit(1);
  });
  alarm(kHealthTimeoutSeconds);
}

UniqueFd Connect(const ListenAddress& address) {
  const addrinfo hints{.ai_socktype = SOCK_STREAM};
  addrinfo* found = nullptr;
  const int error =
      getaddrinfo(address.host.c_str(), std::to_string(address.port).c_str(), &hints, &found);
  const std::unique_ptr<addrinfo, decltype(&freeaddrinfo)> owner(found, freeaddrinfo);
  for (const addrinfo* peer = found; peer != nullptr; peer = peer->ai_next) {
    UniqueFd fd(socket(peer->ai_family, SOCK_STREAM | SOCK_CLOEXEC, 0));
    if (fd && connect(fd.get(), peer->ai_addr, peer->ai_addrlen) == 0) return fd;
  }
  throw std::runtime_error(fmt::format("cannot connect to {}: {}", address.ToString(),
                                       error != 0 ? gai_strerror(error) : ErrorText(errno)));
}

bool AnswersHttp(const UniqueFd& connection) {
  WriteTo(connection.get(), "GET /-/healthy HTTP/1.0\r\n\r\n");
  const std::string reply = ReadFrom(connection.get(), 64 << 10).value_or("");
  return reply.ends_with("vmpulse is healthy.\n") ||
         reply.find("Basic realm=\"vmpulse\"") != std::string::npos;
}

// The answer may be a handshake, or the alert that refuses one.
bool AnswersTls(const UniqueFd& connection) {
  const security::Owned<SSL_CTX> context(SSL_CTX_new(TLS_client_method()));
  const security::Owned<SSL> ssl(SSL_new(context.get()));
  if (!ssl || SSL_set_fd(ssl.get(), connection.get()) != 1) return false;
  return SSL_connect(ssl.get()) == 1 || (SSL_get_shutdown(ssl.get()) & SSL_RECEIVED_SHUTDOWN) != 0;
}

class CheckHealthCommand final : public Command {
 public:
  void Define(CLI::App& app, Flags& flags) override {
    AddAddressFlag(app, flags, "Where it listens");
    AddConfigFlag(app, flags);
    app.footer("Example:\n  vmpulse check-health --web.listen-address :10137");
  }

  int Run(const Flags& flags) override {
    const std::map<std::string, std::string> loopback_for = {
        {"", "127.0.0.1"}, {"0.0.0.0", "127.0.0.1"}, {"::", "::1"}};
    ListenAddress address = flags.Resolve().listen_addresses.front();
    if (loopback_for.contains(address.host)) address.host = loopback_for.at(address.host);

    std::signal(SIGPIPE, SIG_IGN);
    GiveUpLater(address);
    if (!AnswersHttp(Connect(address)) && !AnswersTls(Connect(address))) {
      throw std::runtime_error(address.ToString() + " does not answer as vmpulse does");
    }
    alarm(0);
    Print(fmt::format("vmpulse answers at {}\n", address.ToString()));
    return 0;
  }
};

}  // namespace

std::unique_ptr<Command> NewCheckHealthCommand() { return std::make_unique<CheckHealthCommand>(); }

}  // namespace vmpulse::cli
