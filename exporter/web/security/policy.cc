#include "web/security/policy.h"

#include <fmt/format.h>

#include <array>

namespace vmpulse::security {
namespace {

using Web = const config::WebConfig&;

struct Protection {
  const char* dropping;
  bool (*is_in)(Web);
};

constexpr auto kProtections = std::to_array<Protection>({
    {"switching TLS off", [](Web web) { return web.tls.has_value(); }},
    {"removing the last of basic_auth_users", [](Web web) { return !web.users.empty(); }},
    {"ceasing to require client certificates",
     [](Web web) { return web.tls && web.tls->clients.auth.required; }},
    {"ceasing to verify client certificates",
     [](Web web) { return web.tls && web.tls->clients.auth.verified; }},
    {"removing client_allowed_sans",
     [](Web web) { return web.tls && !web.tls->clients.allowed_sans.empty(); }},
});

std::string DescribeClients(const config::ClientRules& rules) {
  if (!rules.auth.requested) return "not asked for";
  return fmt::format("{}, and {}{}{}", rules.auth.required ? "required" : "optional",
                     rules.auth.verified ? "verified" : "NOT verified",
                     rules.allowed_sans.empty() ? "" : "; only for ",
                     fmt::join(rules.allowed_sans, ", "));
}

}  // namespace

Policy::Policy(const std::string& path, config::WatchedFiles& files)
    : config(config::LoadWebConfig(path, files)) {
  if (config.tls) tls.emplace(*config.tls);
}

std::vector<std::pair<std::string, std::string>> Policy::Describe() const {
  std::vector<std::pair<std::string, std::string>> lines = {{"TLS", tls ? tls->Describe() : "off"}};
  if (tls) lines.emplace_back("client certs", DescribeClients(config.tls->clients));
  const size_t users = config.users.size();
  lines.emplace_back("basic auth",
                     users == 0 ? "off" : fmt::format("{} user{}", users, users == 1 ? "" : "s"));
  for (const auto& header : config.headers) lines.emplace_back("header", header.first);
  return lines;
}

std::optional<std::string> Policy::ChangeThatNeedsRestart(const Policy& old) const {
  if (tls && !old.tls) return "switching TLS on";
  for (const Protection& protection : kProtections) {
    if (protection.is_in(old.config) && !protection.is_in(config)) return protection.dropping;
  }
  return std::nullopt;
}

}  // namespace vmpulse::security
