// The tls_server_config section of a web configuration.
#ifndef VMPULSE_CONFIG_TLS_CONFIG_H_
#define VMPULSE_CONFIG_TLS_CONFIG_H_

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "config/watched_files.h"

namespace vmpulse::config {

class YamlValue;

// Certificates or a key, from a file or inline.
struct Pem {
  std::string text;
  std::string origin;  // "file:line: key", or empty if none was given

  bool operator==(const Pem& other) const { return text == other.text; }
};

// What a client_auth_type means for a client's certificate.
struct ClientAuth {
  std::string_view name = "NoClientCert";
  bool requested = false;
  bool required = false;
  bool verified = false;

  bool operator==(const ClientAuth&) const = default;
};

struct ClientRules {
  ClientAuth auth;
  Pem authorities;
  std::vector<std::string> allowed_sans;  // An empty list allows any name.

  bool operator==(const ClientRules&) const = default;
};

enum class TlsVersion : uint16_t { k12 = 0x0303, k13 = 0x0304 };  // as on the wire

struct TlsConfig {
  std::string origin;
  Pem certificates;
  Pem key;
  ClientRules clients;
  TlsVersion min_version = TlsVersion::k12;
  TlsVersion max_version = TlsVersion::k13;
  std::vector<std::string> cipher_suites;  // IANA's names. Empty means the default.
  std::vector<std::string> curves;         // OpenSSL's names. Empty means the default.
  bool prefer_server_cipher_suites = true;
};

// Returns nothing if the section has no keys. Throws std::runtime_error.
std::optional<TlsConfig> ReadTlsConfig(const YamlValue& section, WatchedFiles& files);

}  // namespace vmpulse::config

#endif  // VMPULSE_CONFIG_TLS_CONFIG_H_
