// check-health has no password or certificate, so it takes a refusal as a sign of health too. A
// frozen exporter would neither answer nor refuse, and a stuck one says so before it refuses.
#include <fmt/format.h>
#include <netdb.h>

#include <chrono>
#include <csignal>
#include <map>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "cli/command.h"
#include "cli/deadline.h"
#include "cli/output.h"
#include "common/unique_fd.h"
#include "web/health.h"
#include "web/security/openssl.h"
#include "web/security/tls_context.h"

namespace vmpulse::cli {
namespace {

constexpr std::chrono::seconds kHealthTimeout(3);

enum class HealthAnswer { kHealthy, kStuck, kOther };

// Returns the addresses at which this machine reaches a server that listens on `address`.
std::vector<ListenAddress> LocalAddresses(const ListenAddress& address) {
  if (address.host.empty()) return {{"127.0.0.1", address.port}, {"::1", address.port}};
  const std::map<std::string, std::string> loopback_for = {{"0.0.0.0", "127.0.0.1"}, {"::", "::1"}};
  const auto loopback = loopback_for.find(address.host);
  return {{loopback != loopback_for.end() ? loopback->second : address.host, address.port}};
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

// Connects to the first of the addresses that accepts, and returns that address too.
std::pair<ListenAddress, UniqueFd> ConnectToAny(const std::vector<ListenAddress>& addresses) {
  std::vector<std::string> errors;
  for (const ListenAddress& address : addresses) {
    try {
      return {address, Connect(address)};
    } catch (const std::runtime_error& error) {
      errors.emplace_back(error.what());
    }
  }
  throw std::runtime_error(fmt::format("{}", fmt::join(errors, "; ")));
}

HealthAnswer AskOverHttp(const UniqueFd& connection) {
  WriteTo(connection.get(), "GET /-/healthy HTTP/1.0\r\n\r\n");
  const std::string reply = ReadFrom(connection.get(), 64 << 10).value_or("");
  if (reply.ends_with(web::kStuckReply)) return HealthAnswer::kStuck;
  const bool wants_password = reply.find("Basic realm=\"vmpulse\"") != std::string::npos;
  return wants_password || reply.ends_with(web::kHealthyReply) ? HealthAnswer::kHealthy
                                                               : HealthAnswer::kOther;
}

// A healthy exporter answers with a handshake, or with an alert that refuses this client.
HealthAnswer AskOverTls(const UniqueFd& connection) {
  const security::Owned<SSL_CTX> context(SSL_CTX_new(TLS_client_method()));
  const security::Owned<SSL> ssl(SSL_new(context.get()));
  if (!ssl || SSL_set_fd(ssl.get(), connection.get()) != 1 ||
      SSL_set_tlsext_host_name(ssl.get(), security::kHealthCheckServerName) != 1) {
    return HealthAnswer::kOther;
  }
  if (SSL_connect(ssl.get()) == 1) return HealthAnswer::kHealthy;
  if (ERR_GET_REASON(ERR_peek_last_error()) == SSL_R_TLSV1_ALERT_INTERNAL_ERROR) {
    return HealthAnswer::kStuck;
  }
  const bool got_alert = (SSL_get_shutdown(ssl.get()) & SSL_RECEIVED_SHUTDOWN) != 0;
  return got_alert ? HealthAnswer::kHealthy : HealthAnswer::kOther;
}

class CheckHealthCommand final : public Command {
 public:
  void Define(CLI::App& app, Flags& flags) override {
    AddAddressFlag(app, flags, "Where it listens");
    AddConfigFlag(app, flags);
    app.footer("Example:\n  vmpulse check-health --web.listen-address :10137");
  }

  int Run(const Flags& flags) override {
    const auto addresses = LocalAddresses(flags.Resolve().listen_addresses.front());
    std::signal(SIGPIPE, SIG_IGN);
    const Deadline deadline(kHealthTimeout,
                            fmt::format("{} gave no answer within {} seconds",
                                        addresses.front().ToString(), kHealthTimeout.count()));
    const auto [address, connection] = ConnectToAny(addresses);
    HealthAnswer answer = AskOverHttp(connection);
    if (answer == HealthAnswer::kOther) answer = AskOverTls(Connect(address));
    if (answer == HealthAnswer::kStuck) {
      throw std::runtime_error(address.ToString() + " is stuck in a scrape");
    }
    if (answer == HealthAnswer::kOther) {
      throw std::runtime_error(address.ToString() + " does not answer as vmpulse does");
    }
    Print(fmt::format("vmpulse answers at {}\n", address.ToString()));
    return 0;
  }
};

}  // namespace

std::unique_ptr<Command> NewCheckHealthCommand() { return std::make_unique<CheckHealthCommand>(); }

}  // namespace vmpulse::cli
