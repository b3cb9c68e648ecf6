// Parsing a file's text into exactly one YAML document.
#ifndef VMPULSE_CONFIG_YAML_DOCUMENT_H_
#define VMPULSE_CONFIG_YAML_DOCUMENT_H_

#include <yaml-cpp/yaml.h>

#include <string>

namespace vmpulse::config {

inline constexpr size_t kMaxYamlBytes = size_t{256} << 10;

enum class Secrecy { kNone, kSecret };  // of a secret file, no error quotes a value or a line

// Throws std::runtime_error with the file, the line and the cause.
YAML::Node ParseYamlDocument(const std::string& path, std::string text, Secrecy secrecy);

}  // namespace vmpulse::config

#endif  // VMPULSE_CONFIG_YAML_DOCUMENT_H_
