#include "config/web_config.h"

#include <fmt/format.h>
#include <re2/re2.h>

#include <vector>

#include "common/text.h"
#include "config/yaml_value.h"

namespace vmpulse::config {
namespace {

using Value = const YamlValue&;

PasswordHash ReadHash(Value value) {
  constexpr int kMinCost = 4;
  constexpr int kMaxCost = 18;  // some 15 seconds for each check
  PasswordHash hash;
  if (!RE2::FullMatch(value.Text(), R"((\$2[aby]\$(\d\d)\$[./A-Za-z0-9]{53})\s*)", &hash.text,
                      &hash.cost)) {
    value.Fail("expected a bcrypt hash, as `htpasswd -nBC 10 USER` prints it after the colon");
  }
  if (hash.cost < kMinCost || hash.cost > kMaxCost) {
    value.Fail(fmt::format("bcrypt's cost must be from {} to {}", kMinCost, kMaxCost));
  }
  return hash;
}

void ReadUsers(Value value, Users& users) {
  for (const auto& [name, hash] : value.Entries()) {
    if (name.find(':') != std::string::npos) {
      hash.Fail("a user's name cannot hold a colon. Write \"USER: HASH\", with a space");
    }
    users[name] = ReadHash(hash);
  }
}

// A long policy may be written over several lines.
std::string ReadHeaderText(Value value) {
  const std::string text = value.Text();
  const std::string line = fmt::format("{}", fmt::join(Split(text, "\r\n\t"), " "));
  if (RE2::PartialMatch(line,
                        R"([\p{Cc}\x{61c}\x{200e}\x{200f}\x{2028}-\x{202e}\x{2066}-\x{2069}])")) {
    value.Fail("a header cannot hold a control character");
  }
  return line;
}

void ReadHeaders(Value value, Headers& headers) {
  const auto header = [&headers](const char* name, const std::vector<std::string_view>& choices) {
    return YamlValue::Field{name, [&headers, name, choices](Value v) {
                              if (v.IsBlank()) return;
                              headers[name] = choices.empty()
                                                  ? ReadHeaderText(v)
                                                  : std::string(choices.at(v.Choice(choices)));
                            }};
  };
  value.ReadFields({
      header("Content-Security-Policy", {}),
      header("Strict-Transport-Security", {}),
      header("X-Content-Type-Options", {"nosniff"}),
      header("X-Frame-Options", {"deny", "sameorigin"}),
      header("X-XSS-Protection", {}),
  });
}

void ReadHttp(Value value, Headers& headers) {
  value.ReadFields({
      // This key only permits HTTP/2. The server never offers it, so clients use HTTP/1.1 either
      // way.
      {"http2", [](Value v) { static_cast<void>(v.IsBlank() || v.Flag()); }},
      {"headers", [&](Value v) { ReadHeaders(v, headers); }},
  });
}

// Rate limits are not supported, so only an interval of 0, which means no limit, is accepted.
void RefuseRateLimit(Value value) {
  value.ReadFields({
      {"interval",
       [](Value v) {
         if (!v.IsBlank() && v.Text() != "0" && v.Text() != "0s")
           v.Fail("rate limits are not supported. Remove rate_limit, or leave it to a proxy");
       }},
      {"burst", [](Value) {}},
  });
}

}  // namespace

WebConfig LoadWebConfig(const std::string& path, WatchedFiles& files) {
  std::string text;
  try {
    text = files.Read(path);
  } catch (const std::invalid_argument& error) {
    throw std::runtime_error(fmt::format("{}: {}", path, error.what()));
  }
  WebConfig web;
  YamlValue::Parse(path, text, Secrecy::kSecret)
      .ReadFields({
          {"tls_server_config", [&](Value v) { web.tls = ReadTlsConfig(v, files); }},
          {"http_server_config", [&](Value v) { ReadHttp(v, web.headers); }},
          {"basic_auth_users", [&](Value v) { ReadUsers(v, web.users); }},
          {"rate_limit", RefuseRateLimit},
      });
  return web;
}

}  // namespace vmpulse::config
