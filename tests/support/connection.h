// A plain TCP client, for requests that an HTTP library would refuse to send or would slow down.
#ifndef VMPULSE_TESTS_SUPPORT_CONNECTION_H_
#define VMPULSE_TESTS_SUPPORT_CONNECTION_H_

#include <netinet/in.h>
#include <sys/socket.h>

#include <stdexcept>
#include <string>

#include "common/files.h"
#include "common/unique_fd.h"

namespace vmpulse::test {

// Connects to a port on loopback. A read or a write gives up after a minute.
inline UniqueFd Connect(int port) {
  const sockaddr_in peer{AF_INET, htons(static_cast<uint16_t>(port)), {htonl(INADDR_LOOPBACK)}, {}};
  UniqueFd fd(socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0));
  const timeval timeout{60, 0};
  setsockopt(fd.get(), SOL_SOCKET, SO_RCVTIMEO, &timeout, sizeof timeout);
  setsockopt(fd.get(), SOL_SOCKET, SO_SNDTIMEO, &timeout, sizeof timeout);
  if (connect(fd.get(), reinterpret_cast<const sockaddr*>(&peer), sizeof peer) != 0) {
    throw std::runtime_error("cannot connect to port " + std::to_string(port));
  }
  return fd;
}

inline int PortOf(const std::string& address) {
  return std::stoi(address.substr(address.rfind(':') + 1));
}

// Sends a request on a new connection, and reads nothing. Each header must end in CRLF.
inline UniqueFd AskForMetrics(int port, const std::string& headers = "") {
  UniqueFd fd = Connect(port);
  WriteTo(fd.get(), "GET /metrics HTTP/1.1\r\nHost: a\r\n" + headers + "\r\n");
  return fd;
}

}  // namespace vmpulse::test

#endif  // VMPULSE_TESTS_SUPPORT_CONNECTION_H_
