// The address on which a server listens, as people type it in a flag, a variable or a file.
#ifndef VMPULSE_COMMON_LISTEN_ADDRESS_H_
#define VMPULSE_COMMON_LISTEN_ADDRESS_H_

#include <arpa/inet.h>

#include <algorithm>
#include <cctype>
#include <cstdint>
#include <stdexcept>
#include <string>
#include <string_view>

#include "common/text.h"

namespace vmpulse {

struct ListenAddress {
  std::string host;  // Empty means every interface. An IPv6 address is kept without brackets.
  uint16_t port;     // 0 means any free port.

  // Reads "HOST:PORT", "[IPV6]:PORT" or ":PORT". Throws std::invalid_argument with the reason.
  static ListenAddress Parse(std::string_view text) {
    const size_t colon = text.rfind(':');
    if (colon != std::string_view::npos) {
      const auto port = ParseNumber<uint16_t>(text.substr(colon + 1));
      const bool bracketed = colon >= 2 && text.front() == '[' && text[colon - 1] == ']';
      const std::string host(bracketed ? text.substr(1, colon - 2) : text.substr(0, colon));
      const bool valid = bracketed ? IsIpAddress(AF_INET6, host)
                                   : host.empty() || IsIpAddress(AF_INET, host) || IsHostName(host);
      if (port && valid) return {host, *port};
    }
    throw std::invalid_argument(
        "expected an address such as 127.0.0.1:10137, [::1]:10137, or :10137 for every interface");
  }

  [[nodiscard]] std::string ToString() const {
    const bool is_ipv6 = host.find(':') != std::string::npos;
    return (is_ipv6 ? '[' + host + ']' : host) + ':' + std::to_string(port);
  }

  bool operator==(const ListenAddress&) const = default;

 private:
  static bool IsIpAddress(int family, const std::string& text) {
    in6_addr address{};
    return inet_pton(family, text.c_str(), &address) == 1;
  }

  // Text of digits and dots alone is a mistyped IPv4 address, not a host name.
  static bool IsHostName(const std::string& text) {
    const auto allowed = [](unsigned char c) { return std::isalnum(c) || c == '.' || c == '-'; };
    return std::ranges::all_of(text, allowed) &&
           text.find_first_not_of("0123456789.") != std::string::npos;
  }
};

// Where the exporter and the embedded server listen unless they are told otherwise.
inline ListenAddress DefaultListenAddress() { return {"127.0.0.1", 10137}; }

}  // namespace vmpulse

#endif  // VMPULSE_COMMON_LISTEN_ADDRESS_H_
