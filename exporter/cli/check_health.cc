// It has no credentials, so a refusal is as good as an answer: a frozen exporter gives neither.
#include <fmt/format.h>
#include <netdb.h>

#include <csignal>
#include <map>
#include <memory>

#include "cli/commands.h"
#include "cli/output.h"
#include "common/unique_fd.h"
#include "security/openssl.h"

namespace vmpulse::cli {
namespace {

constexpr unsigned kPatienceSeconds = 3;

// One deadline for all that can block: resolving, connecting and reading.
void GiveUpLater(const config::ListenAddress& address) {
  static const std::string kMessage = fmt::format("vmpulse: {} gave no answer within {} seconds\n",
                                                  address.ToString(), kPatienceSeconds);
  std::signal(SIGALRM, [](int) {
    WriteTo(STDERR_FILENO, kMessage);
    _exit(1);
  });
  alarm(kPatienceSeconds);
}

UniqueFd Connect(const config::ListenAddress& address) {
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

// With a handshake, or with the alert that refuses one.
bool AnswersTls(const UniqueFd& connection) {
  const security::Owned<SSL_CTX> context(SSL_CTX_new(TLS_client_method()));
  const security::Owned<SSL> ssl(SSL_new(context.get()));
  if (!ssl || SSL_set_fd(ssl.get(), connection.get()) != 1) return false;
  return SSL_connect(ssl.get()) == 1 || (SSL_get_shutdown(ssl.get()) & SSL_RECEIVED_SHUTDOWN) != 0;
}

}  // namespace

int CheckHealth(const Flags& flags) {
  const std::map<std::string, std::string> loopback_for = {
      {"", "127.0.0.1"}, {"0.0.0.0", "127.0.0.1"}, {"::", "::1"}};
  config::ListenAddress address = flags.Resolve().listen_addresses.front();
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

}  // namespace vmpulse::cli
