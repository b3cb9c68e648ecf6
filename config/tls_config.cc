#include "config/tls_config.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "config/yaml_value.h"

namespace vmpulse::config {
namespace {

using Value = const YamlValue&;

struct Curve {
  std::string_view name;
  const char* openssl_name;
};

constexpr auto kClientAuths = std::to_array<ClientAuth>({
    {.name = "NoClientCert"},
    {.name = "RequestClientCert", .requested = true},
    {.name = "RequireAnyClientCert", .requested = true, .required = true},
    {.name = "RequireClientCert", .requested = true, .required = true},  // its former name
    {.name = "VerifyClientCertIfGiven", .requested = true, .verified = true},
    {.name = "RequireAndVerifyClientCert", .requested = true, .required = true, .verified = true},
});

constexpr auto kCurves = std::to_array<Curve>(
    {{"X25519", "X25519"}, {"CurveP256", "P-256"}, {"CurveP384", "P-384"}, {"CurveP521", "P-521"}});

// The suites that Go's tls.CipherSuites() has listed in any release since 1.19.
constexpr auto kCipherSuites = std::to_array<std::string_view>({
    "TLS_AES_128_GCM_SHA256",
    "TLS_AES_256_GCM_SHA384",
    "TLS_CHACHA20_POLY1305_SHA256",
    "TLS_ECDHE_ECDSA_WITH_AES_128_GCM_SHA256",
    "TLS_ECDHE_ECDSA_WITH_AES_256_GCM_SHA384",
    "TLS_ECDHE_ECDSA_WITH_CHACHA20_POLY1305_SHA256",
    "TLS_ECDHE_ECDSA_WITH_AES_128_CBC_SHA",
    "TLS_ECDHE_ECDSA_WITH_AES_256_CBC_SHA",
    "TLS_ECDHE_RSA_WITH_AES_128_GCM_SHA256",
    "TLS_ECDHE_RSA_WITH_AES_256_GCM_SHA384",
    "TLS_ECDHE_RSA_WITH_CHACHA20_POLY1305_SHA256",
    "TLS_ECDHE_RSA_WITH_AES_128_CBC_SHA",
    "TLS_ECDHE_RSA_WITH_AES_256_CBC_SHA",
    "TLS_RSA_WITH_AES_128_GCM_SHA256",
    "TLS_RSA_WITH_AES_256_GCM_SHA384",
    "TLS_RSA_WITH_AES_128_CBC_SHA",
    "TLS_RSA_WITH_AES_256_CBC_SHA",
});

template <typename Row, size_t kCount>
const Row& Choose(Value value, const std::array<Row, kCount>& table) {
  std::array<std::string_view, kCount> names;
  std::ranges::transform(table, names.begin(), &Row::name);
  return table.at(value.Choice(names));
}

TlsVersion ReadVersion(Value value) {
  constexpr std::array<std::string_view, 2> kNames = {"TLS12", "TLS13"};
  if (value.Text() == "TLS10" || value.Text() == "TLS11") {
    value.Fail("TLS 1.0 and 1.1 are not supported. Use TLS12 or TLS13");
  }
  return value.Choice(kNames) == 0 ? TlsVersion::k12 : TlsVersion::k13;
}

// The value is a path that is read through `files`, or the PEM text itself if `files` is null.
void ReadPem(Value value, Pem& pem, WatchedFiles* files = nullptr) {
  if (!pem.origin.empty()) value.Fail("give it either inline or as a file, not both");
  pem.origin = value.Where();
  try {
    pem.text = files != nullptr ? files->Read(value.Path()) : value.Text(yaml::kMaxBytes);
  } catch (const std::invalid_argument& error) {
    // The path is not shown, because it may be a key that was pasted in the wrong place.
    value.Fail(fmt::format(
        "cannot read the file: {}{}", error.what(),
        value.Text().starts_with('/') ? "" : ". A relative path starts at this file's folder"));
  }
}

void ReadSans(Value value, std::vector<std::string>& sans) {
  for (Value item : value.Items()) sans.push_back(item.Text());
  if (sans.empty()) value.Fail("an empty list would let nobody in");
}

// Refuses combinations that are incomplete, or in which a setting would have no effect.
void CheckConsistency(const TlsConfig& tls, Value section) {
  const auto refuse = [&section](std::string_view key, std::string_view reason) {
    for (const auto& [name, value] : section.Entries()) {
      if (name.starts_with(key) && !value.IsBlank()) value.Fail(reason);
    }
  };
  if (tls.certificates.origin.empty()) section.Fail("cert_file or cert is missing");
  if (tls.key.origin.empty()) section.Fail("key_file or key is missing");
  if (tls.min_version > tls.max_version) refuse("min_version", "it is above max_version");
  const ClientAuth& auth = tls.clients.auth;
  if (!auth.verified) {
    refuse("client_ca",
           "it needs a client_auth_type that verifies, such as RequireAndVerifyClientCert");
  }
  if (auth.verified && tls.clients.authorities.origin.empty()) {
    refuse("client_auth_type",
           "it needs client_ca_file or client_ca. The system's CAs are not trusted unless named");
  }
  if (!auth.required || !auth.verified) {
    refuse("client_allowed_sans", "it needs the client_auth_type RequireAndVerifyClientCert");
  }
}

}  // namespace

std::optional<TlsConfig> ReadTlsConfig(const YamlValue& section, WatchedFiles& files) {
  TlsConfig tls{.origin = section.Where()};
  ClientRules& clients = tls.clients;
  std::vector<YamlValue::Field> fields = {
      {"cert", [&](Value v) { ReadPem(v, tls.certificates); }},
      {"cert_file", [&](Value v) { ReadPem(v, tls.certificates, &files); }},
      {"key", [&](Value v) { ReadPem(v, tls.key); }},
      {"key_file", [&](Value v) { ReadPem(v, tls.key, &files); }},
      {"client_ca", [&](Value v) { ReadPem(v, clients.authorities); }},
      {"client_ca_file", [&](Value v) { ReadPem(v, clients.authorities, &files); }},
      {"client_auth_type", [&](Value v) { clients.auth = Choose(v, kClientAuths); }},
      {"client_allowed_sans", [&](Value v) { ReadSans(v, clients.allowed_sans); }},
      {"min_version", [&](Value v) { tls.min_version = ReadVersion(v); }},
      {"max_version", [&](Value v) { tls.max_version = ReadVersion(v); }},
      {"cipher_suites",
       [&](Value v) {
         for (Value item : v.Items())
           tls.cipher_suites.emplace_back(kCipherSuites.at(item.Choice(kCipherSuites)));
       }},
      {"curve_preferences",
       [&](Value v) {
         for (Value item : v.Items()) tls.curves.emplace_back(Choose(item, kCurves).openssl_name);
       }},
      {"prefer_server_cipher_suites", [&](Value v) { tls.prefer_server_cipher_suites = v.Flag(); }},
  };
  // As in Prometheus' own exporters, a blank value counts as unset. Templated files rely on that.
  for (YamlValue::Field& field : fields) {
    field.read = [read = field.read](Value v) {
      if (!v.IsBlank()) read(v);
    };
  }
  section.ReadFields(fields);
  // Only a section with no keys means plain HTTP. If all its keys are blank, a template has
  // probably gone wrong, and that is an error.
  if (section.Entries().empty()) return std::nullopt;
  CheckConsistency(tls, section);
  return tls;
}

}  // namespace vmpulse::config
