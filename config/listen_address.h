#ifndef VMPULSE_CONFIG_LISTEN_ADDRESS_H_
#define VMPULSE_CONFIG_LISTEN_ADDRESS_H_

#include <cstdint>
#include <string>
#include <string_view>

namespace vmpulse::config {

struct ListenAddress {
  std::string host;  // empty for every interface; an IPv6 address has no brackets
  uint16_t port;     // 0 for any free one

  // Reads "HOST:PORT", "[IPV6]:PORT" or ":PORT". Throws std::invalid_argument with the reason.
  static ListenAddress Parse(std::string_view text);

  [[nodiscard]] std::string ToString() const;
  bool operator==(const ListenAddress&) const = default;
};

}  // namespace vmpulse::config

#endif  // VMPULSE_CONFIG_LISTEN_ADDRESS_H_
