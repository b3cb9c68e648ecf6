#include "config/listen_address.h"

#include <arpa/inet.h>
#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <stdexcept>

#include "common/text.h"

namespace vmpulse::config {
namespace {

bool IsAddress(int family, const std::string& text) {
  in6_addr address{};
  return inet_pton(family, text.c_str(), &address) == 1;
}

bool IsHostName(const std::string& text) {
  constexpr std::string_view kDigits = "0123456789.";
  const auto allowed = [](unsigned char c) { return std::isalnum(c) || c == '.' || c == '-'; };
  return std::ranges::all_of(text, allowed) && text.find_first_not_of(kDigits) != std::string::npos;
}

}  // namespace

ListenAddress ListenAddress::Parse(std::string_view text) {
  const size_t colon = text.rfind(':');
  if (colon != std::string_view::npos) {
    const auto port = ParseNumber<uint16_t>(text.substr(colon + 1));
    const bool bracketed = colon >= 2 && text.front() == '[' && text[colon - 1] == ']';
    const std::string host(bracketed ? text.substr(1, colon - 2) : text.substr(0, colon));
    const bool valid = bracketed ? IsAddress(AF_INET6, host)
                                 : host.empty() || IsAddress(AF_INET, host) || IsHostName(host);
    if (port && valid) return {host, *port};
  }
  throw std::invalid_argument(
      "expected an address such as 127.0.0.1:10137, [::1]:10137, or :10137 for every interface");
}

std::string ListenAddress::ToString() const {
  if (host.find(':') != std::string::npos) return fmt::format("[{}]:{}", host, port);
  return fmt::format("{}:{}", host, port);
}

}  // namespace vmpulse::config
